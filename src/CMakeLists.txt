include(Cpu)
include(UseLLVM)

# Our headers are named from here: "abi/kernel.h".
add_library(hostwarp_headers INTERFACE)
target_include_directories(hostwarp_headers INTERFACE
  "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}/generated")

hostwarp_add_subdirectories()
