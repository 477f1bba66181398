add_library(hostwarp_cache STATIC
  background.cpp
  builds.cpp
  compiler_client.cpp
  identity.cpp
  kernels.cpp
  lookahead.cpp
  spawn.cpp
  store.cpp
  trial.cpp
  tuner.cpp)
target_link_libraries(hostwarp_cache PUBLIC hostwarp_compiler_protocol hostwarp_image hostwarp_os)
target_precompile_headers(hostwarp_cache PRIVATE ${HOSTWARP_STANDARD_HEADERS})
