# hostwarp_numeric: the element types, and BLAS and LAPACK from a static, serial OpenBLAS whose
# symbols stay inside the library that links it.
find_library(HOSTWARP_OPENBLAS libopenblas.a PATH_SUFFIXES openblas-serial REQUIRED)
find_path(HOSTWARP_LAPACK_HEADERS lapack.h REQUIRED)

add_library(hostwarp_numeric STATIC conversions.cpp openblas_runtime.cpp)
target_include_directories(hostwarp_numeric PUBLIC "${PROJECT_SOURCE_DIR}/include")
target_include_directories(hostwarp_numeric SYSTEM PUBLIC "${HOSTWARP_LAPACK_HEADERS}")
target_link_libraries(hostwarp_numeric
  PUBLIC hostwarp_headers PRIVATE hostwarp_os "${HOSTWARP_OPENBLAS}")
# Asking for blas_memory_alloc first makes the linker take ours, and not OpenBLAS's.
target_link_options(hostwarp_numeric INTERFACE
  LINKER:--undefined=blas_memory_alloc LINKER:--wrap=getenv LINKER:--exclude-libs=libopenblas.a)
set_source_files_properties(conversions.cpp PROPERTIES COMPILE_OPTIONS "-O3;-fno-trapping-math")
