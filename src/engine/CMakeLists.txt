add_library(hostwarp_engine STATIC
  block_machine.cpp bulk_copies.cpp cluster.cpp copy_rows.cpp fault_guard.cpp grid_run.cpp
  late_copies.cpp pieces.cpp sampling.cpp
  shuffled_run.cpp shuffled_services.cpp stale_memory.cpp warp_slots.cpp workspace.cpp)
target_include_directories(hostwarp_engine PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(hostwarp_engine PUBLIC hostwarp_headers hostwarp_scheduler PRIVATE hostwarp_os hostwarp_tiles)
target_precompile_headers(hostwarp_engine REUSE_FROM hostwarp_cache)
