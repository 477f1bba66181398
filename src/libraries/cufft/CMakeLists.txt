hostwarp_add_library(cufft)

# Debian 12 has pocketfft's header only as a part of gemmi-dev.
find_path(HOSTWARP_POCKETFFT pocketfft_hdronly.h PATH_SUFFIXES gemmi/third_party REQUIRED)
target_include_directories(hostwarp_cufft SYSTEM PRIVATE "${HOSTWARP_POCKETFFT}")
target_compile_definitions(hostwarp_cufft PRIVATE POCKETFFT_NO_MULTITHREADING POCKETFFT_CACHE_SIZE=0)

# Without contraction, every vector unit gives the same bits. Unoptimised, one unit's copy of an
# inline function could serve another.
target_compile_options(hostwarp_cufft PRIVATE -O2 -ffp-contract=off)
foreach(bits 256 512)
  set_source_files_properties(lines_${bits}.cpp PROPERTIES
    COMPILE_OPTIONS "${HOSTWARP_PLAIN_VECTOR_FLAGS_${bits}}")
endforeach()
