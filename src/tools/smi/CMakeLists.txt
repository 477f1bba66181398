# It lies off the user's PATH, where it would hide a real one. `hostwarp run` adds its folder.
add_executable(nvidia-smi fields.cpp main.cpp reports.cpp)
target_include_directories(nvidia-smi PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(nvidia-smi PRIVATE hostwarp_nvidia-ml13 hostwarp_fmt hostwarp_headers)
target_link_options(nvidia-smi PRIVATE -static-libstdc++ LINKER:--disable-new-dtags)
set_target_properties(nvidia-smi PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/hostwarp/bin")
