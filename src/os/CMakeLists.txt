add_library(hostwarp_os STATIC
  channel.cpp descriptor.cpp elf_file.cpp installation.cpp limits.cpp machine.cpp message.cpp
  shared_pages.cpp stack.cpp)
target_link_libraries(hostwarp_os PUBLIC hostwarp_headers)
# The preloaded library uses these, and has no C++ library.
set_source_files_properties(elf_file.cpp message.cpp PROPERTIES COMPILE_OPTIONS -fno-exceptions)
