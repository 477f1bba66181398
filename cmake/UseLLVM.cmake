# hostwarp_llvm: LLVM's headers and library, for the compiler and its tests.
include_guard(GLOBAL)

find_package(LLVM 22.1 REQUIRED CONFIG GLOBAL HINTS /usr/lib/llvm-22)
set(HOSTWARP_LLVM_BIN "${LLVM_TOOLS_BINARY_DIR}" CACHE INTERNAL "LLVM's programs")

add_library(hostwarp_llvm INTERFACE)
target_include_directories(hostwarp_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
# StaticLLVM.cmake gives a program this property.
target_link_libraries(hostwarp_llvm INTERFACE
  "$<$<NOT:$<BOOL:$<TARGET_PROPERTY:HOSTWARP_STATIC_LLVM>>>:LLVM>")
