add_executable(hostwarp-cc
  architectures.cpp compiler.cpp device_lines.cpp device_link.cpp headers.cpp
  inline_ptx_check.cpp main.cpp options.cpp tools.cpp)
target_link_libraries(hostwarp-cc PRIVATE hostwarp_os hostwarp_precompile)
target_compile_definitions(hostwarp-cc PRIVATE HOSTWARP_VERSION="${PROJECT_VERSION}")
target_precompile_headers(hostwarp-cc PRIVATE ${HOSTWARP_STANDARD_HEADERS} tools.h)
add_dependencies(hostwarp-cc hostwarp-clang hostwarp_host_plugin hostwarp_math
  hostwarp_redirect)

# The build tree has the layout of an install prefix.
if(NOT PROJECT_BINARY_DIR STREQUAL PROJECT_SOURCE_DIR)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/include" "${PROJECT_BINARY_DIR}/include" SYMBOLIC)
endif()

# Builds name NVIDIA's static libraries, so these linker scripts and empty archives stand in.
set(stand_ins "${PROJECT_BINARY_DIR}/lib/hostwarp")
get_property(replaced_libraries GLOBAL PROPERTY HOSTWARP_REPLACED_LIBRARIES)
foreach(library cudart ${replaced_libraries})
  file(CONFIGURE OUTPUT "${stand_ins}/lib${library}_static.a" CONTENT "INPUT(-l${library})\n")
endforeach()
file(CONFIGURE OUTPUT "${stand_ins}/libcufft_static_nocallback.a" CONTENT "INPUT(-lcufft)\n")
foreach(library cudadevrt culibos cusolver_lapack_static cusolver_metis_static)
  file(CONFIGURE OUTPUT "${stand_ins}/lib${library}.a" CONTENT "!<arch>\n")
endforeach()
# Clang's parallel regions need LLVM's OpenMP runtime. It serves GCC's too, and two would not agree.
file(CONFIGURE OUTPUT "${stand_ins}/libgomp.so" CONTENT "INPUT(libomp.so.5)\n")

include(Toolkit.cmake)
