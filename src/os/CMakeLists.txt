add_library(hostwarp_os STATIC
  channel.cpp descriptor.cpp elf_file.cpp ending_signals.cpp installation.cpp limits.cpp logging.cpp
  machine.cpp message.cpp page_file.cpp segment.cpp shared_pages.cpp stack.cpp symbols.cpp thread.cpp)
target_link_libraries(hostwarp_os PUBLIC hostwarp_headers PRIVATE backtrace)
# libbacktrace comes with GCC, in a folder that clang-tidy does not search.
execute_process(COMMAND g++ -print-file-name=include
  OUTPUT_VARIABLE gcc_headers OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
set_source_files_properties(symbols.cpp PROPERTIES COMPILE_OPTIONS "-idirafter${gcc_headers}")
# Binding a function on its first call saves every vector register, on a stack that may be full.
set_source_files_properties(stack.cpp PROPERTIES COMPILE_OPTIONS -fno-plt)
# The preloaded library uses these, and has no C++ library.
set_source_files_properties(elf_file.cpp message.cpp PROPERTIES COMPILE_OPTIONS -fno-exceptions)
