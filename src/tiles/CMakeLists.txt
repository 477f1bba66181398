# The routines are built once for each vector unit. A kernel calls those of the unit that it was
# compiled for.
add_library(hostwarp_tiles STATIC routines.cpp)
target_link_libraries(hostwarp_tiles PUBLIC hostwarp_headers)
foreach(bits 128 256 512)
  add_library(hostwarp_tiles_${bits} OBJECT
    double_product.cpp float_product.cpp integer_product.cpp moves.cpp quad_pairs.cpp run.cpp
    sparse.cpp taints.cpp)
  target_link_libraries(hostwarp_tiles_${bits} PRIVATE hostwarp_headers)
  target_compile_definitions(hostwarp_tiles_${bits} PRIVATE HOSTWARP_VECTOR_BITS=${bits} HOSTWARP_UNIT=unit${bits})
  # Unoptimised, one unit's copy of an inline function of the standard library could serve another.
  target_compile_options(hostwarp_tiles_${bits} PRIVATE
    ${HOSTWARP_VECTOR_FLAGS_${bits}} -O2 -ffp-contract=off -fno-math-errno -Wno-psabi
    $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>) # Of its own AVX-512 header.
  target_sources(hostwarp_tiles PRIVATE $<TARGET_OBJECTS:hostwarp_tiles_${bits}>)
endforeach()
