hostwarp_add_library(nccl)

target_link_libraries(hostwarp_nccl PRIVATE hostwarp_fmt hostwarp_os)
target_compile_definitions(hostwarp_nccl PRIVATE HOSTWARP_BUILDING_NCCL)
# Without contraction, every vector unit gives the same bits.
set_source_files_properties(reduction.cpp PROPERTIES
  COMPILE_OPTIONS "-O3;-ffp-contract=off;-fno-trapping-math")
