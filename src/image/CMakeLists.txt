# No LLVM here: this is linked into the user's process. The small libraries are linked statically,
# since each shared one adds to every program's start-up.
find_library(HOSTWARP_ZSTD libzstd.a REQUIRED)
find_library(HOSTWARP_LZ4 liblz4.a REQUIRED)
find_library(HOSTWARP_XXHASH libxxhash.a REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(hostwarp_image STATIC ${sources})
target_link_libraries(hostwarp_image
  PUBLIC hostwarp_headers
  PRIVATE hostwarp_os hostwarp_ptx ${HOSTWARP_ZSTD} ${HOSTWARP_LZ4} ${HOSTWARP_XXHASH})
target_link_options(hostwarp_image INTERFACE "LINKER:--exclude-libs,libzstd.a:liblz4.a:libxxhash.a")
target_precompile_headers(hostwarp_image REUSE_FROM hostwarp_cache)
