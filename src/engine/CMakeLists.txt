add_library(hostwarp_engine STATIC
  block_machine.cpp cluster.cpp fault_guard.cpp grid_run.cpp workspace.cpp)
target_link_libraries(hostwarp_engine PUBLIC hostwarp_headers hostwarp_scheduler)
target_precompile_headers(hostwarp_engine REUSE_FROM hostwarp_cache)
