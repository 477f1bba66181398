add_library(hostwarp_compiler_protocol STATIC protocol.cpp)
target_link_libraries(hostwarp_compiler_protocol PUBLIC hostwarp_headers PRIVATE hostwarp_os)

include(StaticLLVM)
add_executable(hostwarp-compiler answer.cpp link.cpp main.cpp source_counters.cpp)
set_target_properties(hostwarp-compiler PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/hostwarp"
  HOSTWARP_STATIC_LLVM ON)
target_link_libraries(hostwarp-compiler PRIVATE
  hostwarp_back_end hostwarp_compiler_protocol hostwarp_image hostwarp_os hostwarp_ptx_front_end
  hostwarp_source_front_end hostwarp_static_llvm)
# The kernel cache tells builds of the compiler apart by this.
target_link_options(hostwarp-compiler PRIVATE LINKER:--build-id)
# Valgrind, when it follows children, gives up on the debug information in LLVM's archives.
target_link_options(hostwarp-compiler PRIVATE $<$<CONFIG:Release>:LINKER:--strip-debug>)
