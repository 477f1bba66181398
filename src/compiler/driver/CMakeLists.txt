add_library(hostwarp_compiler_protocol STATIC protocol.cpp)
target_link_libraries(hostwarp_compiler_protocol PUBLIC hostwarp_headers PRIVATE hostwarp_os)

include(StaticLLVM)
add_executable(hostwarp-compiler answer.cpp link.cpp main.cpp source_counters.cpp)
set_target_properties(hostwarp-compiler PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/hostwarp")
target_link_libraries(hostwarp-compiler PRIVATE
  hostwarp_back_end hostwarp_compiler_protocol hostwarp_image hostwarp_os hostwarp_ptx_front_end
  hostwarp_source_front_end)
hostwarp_link_llvm_statically(hostwarp-compiler TARGETS ${HOSTWARP_LLVM_TARGET})
# The kernel cache tells builds of the compiler apart by this.
target_link_options(hostwarp-compiler PRIVATE LINKER:--build-id)
