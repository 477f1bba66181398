set(private_dir "${PROJECT_BINARY_DIR}/libexec/hostwarp")

# At a kernel's first launch, in the compiler process.
add_library(hostwarp_source_front_end STATIC front_end.cpp gather.cpp)
target_link_libraries(hostwarp_source_front_end
  PUBLIC hostwarp_image hostwarp_llvm
  PRIVATE hostwarp_device_library hostwarp_ptx_front_end)
target_precompile_headers(hostwarp_source_front_end REUSE_FROM hostwarp_back_end)

# At build time, in hostwarp-cc.
file(GLOB sources CONFIGURE_DEPENDS precompile/*.cpp)
add_library(hostwarp_precompile STATIC ${sources})
target_link_libraries(hostwarp_precompile PUBLIC hostwarp_image hostwarp_llvm)
target_precompile_headers(hostwarp_precompile REUSE_FROM hostwarp_back_end)

add_subdirectory(language)

file(GLOB math_sources CONFIGURE_DEPENDS math/*.h math/*.cpp)
add_custom_command(
  OUTPUT "${private_dir}/math.bc"
  COMMAND "${HOSTWARP_CLANG}" --target=nvptx64-nvidia-cuda -nogpulib -nostdinc
          --cuda-path=/nonexistent -std=c++20 -O2 -ffp-contract=off -fno-math-errno -fno-exceptions
          -fno-convergent-functions -fno-vectorize -fno-slp-vectorize
          -mllvm -unroll-runtime=false -mllvm -unroll-allow-partial=false
          -emit-llvm -c "${CMAKE_CURRENT_SOURCE_DIR}/math/library.cpp" -o "${private_dir}/math.bc"
  DEPENDS ${math_sources}
  VERBATIM)
add_custom_target(hostwarp_math DEPENDS "${private_dir}/math.bc")
