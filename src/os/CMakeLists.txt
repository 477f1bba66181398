add_library(hostwarp_os STATIC descriptor.cpp elf_file.cpp installation.cpp)
target_link_libraries(hostwarp_os PUBLIC hostwarp_headers)
set_source_files_properties(elf_file.cpp PROPERTIES COMPILE_OPTIONS -fno-exceptions)
