# For src/python/hostwarp/tensor_cores.py.
add_library(hostwarp_tensor_cores SHARED product.cpp)
target_link_libraries(hostwarp_tensor_cores PRIVATE hostwarp_tiles)
target_link_options(hostwarp_tensor_cores PRIVATE
  "LINKER:--version-script=${PROJECT_SOURCE_DIR}/src/api/exports/core.map" LINKER:--gc-sections
  -static-libstdc++)
