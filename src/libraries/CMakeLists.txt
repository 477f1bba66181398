# The replacement libraries. Each folder becomes a shared object that only its shims load.
add_link_options(LINKER:--disable-new-dtags)

add_library(hostwarp_library_base OBJECT call.cpp entry.cpp host.cpp)
target_include_directories(hostwarp_library_base PUBLIC "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(hostwarp_library_base PUBLIC hostwarp_headers)

add_custom_target(hostwarp_libraries)

set(table "${PROJECT_SOURCE_DIR}/src/abi/libraries.def")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${table}")
file(STRINGS "${table}" replaced_libraries REGEX "^REPLACED")

# hostwarp_add_library_shim(PREFIX FILE SONUMBER CUDA_MAJOR): a library with NVIDIA's name and exports.
function(hostwarp_add_library_shim prefix file number major)
  set(target hostwarp_${file}${major})
  set(soname lib${file}.so.${number})
  add_library(${target} SHARED "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports/shim.cpp")
  target_compile_definitions(${target} PRIVATE HOSTWARP_SHIM_API=${major}
    "HOSTWARP_SHIM_TABLE=\"libraries/exports/${file}.def\"")
  target_link_libraries(${target} PRIVATE hostwarp_${prefix} hostwarp_api hostwarp_headers)
  # So that linking it also reaches a program with a static runtime.
  target_link_libraries(${target} PRIVATE hostwarp_redirect)
  # Graphs and findings keep the names that a shim holds, so it is never unloaded.
  target_link_options(${target} PRIVATE -static-libstdc++ LINKER:--no-as-needed LINKER:-z,nodelete)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${file})
  if(major EQUAL 13)
    set_target_properties(${target} PROPERTIES SOVERSION ${number})
    set_property(GLOBAL APPEND PROPERTY HOSTWARP_REPLACED_LIBRARIES ${file})
  else()
    set_target_properties(${target} PROPERTIES SUFFIX .so.${number})
  endif()
  if(NOT prefix MATCHES "nccl|nvml") # Which have no symbol versions.
    set(script "${CMAKE_CURRENT_BINARY_DIR}/${target}.map")
    file(CONFIGURE OUTPUT "${script}" CONTENT "${soname} { global: *; };\n")
    target_link_options(${target} PRIVATE "LINKER:--version-script=${script}")
  endif()
  # NVIDIA's cuBLAS brings cuBLASLt with it, and programs look for the latter's functions there.
  if(file STREQUAL "cublas")
    target_link_libraries(${target} PRIVATE hostwarp_cublasLt${major})
  endif()
  add_dependencies(lib${prefix} ${target})
endfunction()

# hostwarp_add_library(PREFIX): makes the target hostwarp_PREFIX of this folder's sources, and a shim
# for each soname that the table gives that prefix. The target libPREFIX builds them all.
function(hostwarp_add_library prefix)
  set(target hostwarp_${prefix})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  set(name_source "${CMAKE_CURRENT_BINARY_DIR}/prefix.c")
  file(CONFIGURE OUTPUT "${name_source}"
    CONTENT "const char hostwarp_library_prefix[] = \"${prefix}\";\n")
  add_library(${target} SHARED ${sources} "${name_source}")
  target_link_libraries(${target} PRIVATE hostwarp_library_base hostwarp_api)
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports/nothing.map")
  target_link_options(${target} PRIVATE "LINKER:--version-script=${script}" LINKER:-z,nodelete
    LINKER:--no-undefined LINKER:--gc-sections -static-libstdc++)

  add_custom_target(lib${prefix})
  add_dependencies(hostwarp_libraries lib${prefix})
  foreach(row IN LISTS replaced_libraries)
    if(NOT row MATCHES "\"([^\"]+)\", \"${prefix}\", ([0-9]+), ([0-9]+),")
      continue()
    elseif(CMAKE_MATCH_2 EQUAL CMAKE_MATCH_3)
      hostwarp_add_library_shim(${prefix} ${CMAKE_MATCH_1} ${CMAKE_MATCH_3} 13)
    else()
      hostwarp_add_library_shim(${prefix} ${CMAKE_MATCH_1} ${CMAKE_MATCH_2} 12)
      hostwarp_add_library_shim(${prefix} ${CMAKE_MATCH_1} ${CMAKE_MATCH_3} 13)
    endif()
  endforeach()
endfunction()

hostwarp_add_subdirectories()
