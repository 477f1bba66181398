add_library(hostwarp_engine STATIC
  block_machine.cpp cluster.cpp fault_guard.cpp grid_run.cpp warp_slots.cpp workspace.cpp)
target_link_libraries(hostwarp_engine PUBLIC hostwarp_headers hostwarp_scheduler PRIVATE hostwarp_os)
target_precompile_headers(hostwarp_engine REUSE_FROM hostwarp_cache)
