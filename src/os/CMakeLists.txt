add_library(hostwarp_os STATIC
  channel.cpp descriptor.cpp elf_file.cpp ending_signals.cpp installation.cpp limits.cpp logging.cpp
  machine.cpp message.cpp page_file.cpp segment.cpp shared_pages.cpp stack.cpp symbols.cpp thread.cpp)
# Debian's libbacktrace comes with GCC, whose other headers must not hide clang's.
find_library(HOSTWARP_BACKTRACE libbacktrace.a PATHS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} REQUIRED)
cmake_path(REPLACE_FILENAME HOSTWARP_BACKTRACE include OUTPUT_VARIABLE gcc_headers)
set_source_files_properties(symbols.cpp PROPERTIES COMPILE_OPTIONS "-idirafter${gcc_headers}")
target_link_libraries(hostwarp_os PUBLIC hostwarp_headers PRIVATE "${HOSTWARP_BACKTRACE}")
# Binding a function on its first call saves every vector register, on a stack that may be full.
set_source_files_properties(stack.cpp PROPERTIES COMPILE_OPTIONS -fno-plt)
# The preloaded library uses these, and has no C++ library.
set_source_files_properties(elf_file.cpp message.cpp PROPERTIES COMPILE_OPTIONS -fno-exceptions)
