add_subdirectory(numeric)
