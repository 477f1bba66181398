# Building CUDA source with Hostwarp::cc, in a project that has not enabled the CUDA language.
include_guard(GLOBAL)
cmake_policy(VERSION 3.25)

set(HOSTWARP_CUDA_FLAGS "" CACHE STRING "Flags for every CUDA source, such as -arch=sm_90")

function(_hostwarp_compile source output)
  cmake_path(ABSOLUTE_PATH source)
  cmake_path(GET output PARENT_PATH folder)
  file(MAKE_DIRECTORY "${folder}")
  separate_arguments(flags UNIX_COMMAND "${HOSTWARP_CUDA_FLAGS}")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "$<TARGET_FILE:Hostwarp::cc>" ${flags} ${ARGN}
            -MD -MF "${output}.d" "${source}" -o "${output}"
    DEPENDS "${source}" "$<TARGET_FILE:Hostwarp::cc>"
    DEPFILE "${output}.d"
    COMMAND_EXPAND_LISTS VERBATIM)
endfunction()

# hostwarp_add_cuda_executable(NAME source... [SEPARABLE] [OPTIONS flag...])
#
# Like add_executable, where some sources are .cu files. Those get the target's include folders and
# definitions, and the OPTIONS, which are nvcc's. With SEPARABLE, device code may span files.
function(hostwarp_add_cuda_executable name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SEPARABLE" "" "OPTIONS")
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}.dir")
  set(includes "$<TARGET_PROPERTY:${name},INCLUDE_DIRECTORIES>")
  set(definitions "$<TARGET_PROPERTY:${name},COMPILE_DEFINITIONS>")
  set(standard "$<TARGET_PROPERTY:${name},CXX_STANDARD>")
  set(flags -Xcompiler=-fPIC -rdc=$<IF:$<BOOL:${arg_SEPARABLE}>,true,false>
    "$<$<BOOL:${standard}>:-std=c++${standard}>"
    "$<$<CONFIG:Debug,RelWithDebInfo>:-g>"
    "$<$<CONFIG:Release,RelWithDebInfo,MinSizeRel>:-O2$<SEMICOLON>-DNDEBUG>"
    ${arg_OPTIONS})

  set(sources)
  set(objects)
  foreach(source IN LISTS arg_UNPARSED_ARGUMENTS)
    if(source MATCHES "\\.cu$")
      string(MAKE_C_IDENTIFIER "${source}" stem)
      _hostwarp_compile("${source}" "${folder}/${stem}.o" -c ${flags}
        "$<$<BOOL:${includes}>:-I$<JOIN:${includes},$<SEMICOLON>-I>>"
        "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},$<SEMICOLON>-D>>")
      list(APPEND objects "${folder}/${stem}.o")
    else()
      list(APPEND sources "${source}")
    endif()
  endforeach()

  if(arg_SEPARABLE)
    separate_arguments(global_flags UNIX_COMMAND "${HOSTWARP_CUDA_FLAGS}")
    add_custom_command(
      OUTPUT "${folder}/device_link.o"
      COMMAND "$<TARGET_FILE:Hostwarp::cc>" ${global_flags} ${flags} -dlink ${objects}
              -o "${folder}/device_link.o"
      DEPENDS ${objects}
      COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND objects "${folder}/device_link.o")
  endif()

  add_executable(${name} ${sources} ${objects})
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
  set_property(TARGET ${name} APPEND PROPERTY LINK_LIBRARIES Hostwarp::cudart)
endfunction()

# hostwarp_add_cuda_module(TARGET MACRO source [flag...])
#
# Builds a module for cuModuleLoad along with the target, in whose sources MACRO is its path.
function(hostwarp_add_cuda_module target macro source)
  set(module "${CMAKE_CURRENT_BINARY_DIR}/modules/${target}/${macro}.ptx")
  _hostwarp_compile("${source}" "${module}" -ptx ${ARGN})
  target_sources(${target} PRIVATE "${module}")
  target_compile_definitions(${target} PRIVATE "${macro}=\"${module}\"")
endfunction()
