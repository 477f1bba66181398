add_executable(hostwarp-launcher main.cpp)
target_link_libraries(hostwarp-launcher PRIVATE hostwarp_os)
target_link_options(hostwarp-launcher PRIVATE
  -static-libstdc++ -static-libgcc LINKER:--as-needed LINKER:--gc-sections)
set_target_properties(hostwarp-launcher PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
