hostwarp_add_library(cublas)
target_link_libraries(hostwarp_cublas PRIVATE hostwarp_numeric)
# Unfused, so that our own loops give the same bits on every CPU.
target_compile_options(hostwarp_cublas PRIVATE -ffp-contract=off -fno-trapping-math -fno-math-errno
  $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=cheap>)
target_precompile_headers(hostwarp_cublas PRIVATE
  "$<$<COMPILE_LANGUAGE:CXX>:${CMAKE_CURRENT_SOURCE_DIR}/definitions.h>")
