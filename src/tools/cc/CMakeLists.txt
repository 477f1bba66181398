add_executable(hostwarp-cc
  architectures.cpp compiler.cpp device_lines.cpp device_link.cpp headers.cpp
  inline_ptx_check.cpp main.cpp options.cpp tools.cpp)
target_link_libraries(hostwarp-cc PRIVATE hostwarp_os hostwarp_precompile)
target_compile_definitions(hostwarp-cc PRIVATE HOSTWARP_VERSION="${PROJECT_VERSION}")
target_precompile_headers(hostwarp-cc PRIVATE ${HOSTWARP_STANDARD_HEADERS} tools.h)
add_dependencies(hostwarp-cc hostwarp-clang hostwarp_math hostwarp_redirect)
include(StaticLLVM)
hostwarp_link_llvm_statically(hostwarp-cc TARGETS ${HOSTWARP_LLVM_TARGET} NVPTX)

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
# It stays out of lib, where it would hide another program's own.
file(REAL_PATH "${LLVM_LIBRARY_DIR}/libomp.so" openmp)
cmake_path(GET openmp FILENAME name)
file(COPY "${openmp}" DESTINATION "${PROJECT_BINARY_DIR}/lib/openmp")
foreach(library gomp omp)
  file(REMOVE "${stand_ins}/lib${library}.so")
  file(CREATE_LINK "../openmp/${name}" "${stand_ins}/lib${library}.so" SYMBOLIC)
endforeach()

include(Toolkit.cmake)
