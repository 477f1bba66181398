# For src/python/hostwarp/philox.py.
add_library(hostwarp_philox SHARED draws.cpp)
target_include_directories(hostwarp_philox PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(hostwarp_philox PRIVATE hostwarp_headers)
# Without contraction, every vector unit gives the same bits.
target_compile_options(hostwarp_philox PRIVATE
  -O3 -ffp-contract=off -fno-math-errno -fno-trapping-math -Wno-unknown-pragmas)
target_link_options(hostwarp_philox PRIVATE
  "LINKER:--version-script=${PROJECT_SOURCE_DIR}/src/api/exports/core.map" LINKER:--gc-sections
  -static-libstdc++)
