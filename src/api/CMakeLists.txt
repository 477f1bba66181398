# With an RPATH, unlike a RUNPATH, the program's own search path applies to what these libraries need.
# So one that brings a newer libgcc_s, as conda's Python does, does not find its name taken.
add_link_options(LINKER:--disable-new-dtags)

# All state and all entry points are in this library. It is never unloaded, since its threads and
# signal handlers outlive any dlclose.
file(GLOB sources CONFIGURE_DEPENDS *.cpp operators/*.cpp)
add_library(hostwarp_api SHARED ${sources})
target_link_libraries(hostwarp_api PRIVATE hostwarp_core hostwarp_foreign_runtime hostwarp_os hostwarp_tbb)
target_precompile_headers(hostwarp_api PRIVATE
  ${HOSTWARP_STANDARD_HEADERS} <fmt/core.h> entry.h ../core/contexts/context.h)
add_dependencies(hostwarp_api hostwarp-compiler)
set(version_script "${CMAKE_CURRENT_SOURCE_DIR}/exports/core.map")
target_link_options(hostwarp_api PRIVATE
  "LINKER:--version-script=${version_script}" "LINKER:-z,nodelete" "LINKER:--gc-sections"
  -static-libstdc++)
set_target_properties(hostwarp_api PROPERTIES
  OUTPUT_NAME hostwarp_core LINK_DEPENDS "${version_script}" INSTALL_RPATH "$ORIGIN")

# hostwarp_add_shim(TARGET NAME SOVERSION API): a library with NVIDIA's name and exports.
function(hostwarp_add_shim target name soversion api)
  add_library(${target} SHARED exports/shim.cpp)
  target_compile_definitions(${target} PRIVATE HOSTWARP_SHIM_API=${api})
  target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
  target_link_libraries(${target} PRIVATE hostwarp_api hostwarp_headers)
  target_link_options(${target} PRIVATE -static-libstdc++)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name} SOVERSION ${soversion} INSTALL_RPATH "$ORIGIN")
  if(name STREQUAL "cudart")
    set(script "${CMAKE_CURRENT_BINARY_DIR}/${target}.map")
    file(CONFIGURE OUTPUT "${script}" CONTENT "libcudart.so.${soversion} { global: *; };\n")
    target_link_options(${target} PRIVATE "LINKER:--version-script=${script}")
    # So that preloading it also reaches a program with a static runtime.
    target_link_libraries(${target} PRIVATE hostwarp_redirect)
  endif()
endfunction()

hostwarp_add_shim(hostwarp_cuda cuda 1 0)
hostwarp_add_shim(hostwarp_cudart cudart 13 13)
hostwarp_add_shim(hostwarp_cudart12 cudart 12 12)
# The link libcudart.so names version 13, so this one is a file with no link.
set_target_properties(hostwarp_cudart12 PROPERTIES SUFFIX .so.12)
set_property(TARGET hostwarp_cudart12 PROPERTY SOVERSION)

hostwarp_add_subdirectories()
