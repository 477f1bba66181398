# For developers and the tests of single passes; not installed.
add_executable(hostwarp-opt main.cpp)
set_target_properties(hostwarp-opt PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/dev")
target_link_libraries(hostwarp-opt PRIVATE hostwarp_back_end)
