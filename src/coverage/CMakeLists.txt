# No LLVM here: this is linked into the user's process.
add_library(hostwarp_coverage STATIC folder.cpp map.cpp report.cpp)
target_link_libraries(hostwarp_coverage PUBLIC hostwarp_headers PRIVATE hostwarp_image hostwarp_os hostwarp_ptx)
target_precompile_headers(hostwarp_coverage REUSE_FROM hostwarp_cache)
