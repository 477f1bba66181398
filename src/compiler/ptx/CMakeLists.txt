file(GLOB families CONFIGURE_DEPENDS instructions/*.cpp)
add_library(hostwarp_ptx_front_end STATIC
  body_lowering.cpp
  counters.cpp
  exponentials.cpp
  floats.cpp
  front_end.cpp
  fusion.cpp
  inline_ptx.cpp
  locations.cpp
  op.cpp
  registers.cpp
  signatures.cpp
  special_registers.cpp
  ${families})
target_link_libraries(hostwarp_ptx_front_end PUBLIC hostwarp_coverage hostwarp_ptx hostwarp_device_library
  PRIVATE hostwarp_back_end)
target_precompile_headers(hostwarp_ptx_front_end PRIVATE op.h)
