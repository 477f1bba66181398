add_library(hostwarp_foreign_runtime STATIC foreign_runtime.cpp stripped_runtime.cpp)
target_link_libraries(hostwarp_foreign_runtime PUBLIC hostwarp_os)
target_compile_options(hostwarp_foreign_runtime PRIVATE -fno-exceptions)

# Every process under `hostwarp run` loads this, CUDA or not, so it needs libc alone.
add_library(hostwarp_redirect SHARED
  closed_libraries.cpp keep_ptx.cpp open_ours.cpp own_files.cpp patch.cpp pytorch_hooks.cpp
  redirect.cpp)
target_link_libraries(hostwarp_redirect PRIVATE hostwarp_foreign_runtime)
target_compile_options(hostwarp_redirect PRIVATE -fno-exceptions)
target_link_options(hostwarp_redirect PRIVATE LINKER:--as-needed LINKER:-z,nodelete)
