# An ordinary CUDA project, which knows nothing of Hostwarp.
cmake_minimum_required(VERSION 3.25)
project(UsesCuda C CXX CUDA)
find_package(CUDAToolkit 12 REQUIRED)
enable_testing()

set(programs ../../programs)
add_library(kernels STATIC ${programs}/scale.cu ${programs}/sum.cu)
target_compile_definitions(kernels PRIVATE FACTOR=3)
target_compile_features(kernels PRIVATE cuda_std_17)
target_compile_options(kernels PRIVATE -Wall --expt-relaxed-constexpr)
set_target_properties(kernels PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
add_executable(sum ${programs}/main.cpp)
target_link_libraries(sum PRIVATE kernels CUDA::cudart)
add_test(NAME sum COMMAND sum)
set_tests_properties(sum PROPERTIES PASS_REGULAR_EXPRESSION "^14850\n")

add_executable(twice ../../../../samples/twice.cu)
add_test(NAME twice COMMAND twice)

add_library(answer OBJECT ${programs}/answer.cu)
set_target_properties(answer PROPERTIES CUDA_PTX_COMPILATION ON)
add_executable(load_module ${programs}/load_module.c)
target_link_libraries(load_module PRIVATE CUDA::cuda_driver)
add_test(NAME module COMMAND load_module $<TARGET_OBJECTS:answer>)
set_tests_properties(module PROPERTIES PASS_REGULAR_EXPRESSION "^42\n")

add_executable(each_library ../../../command/programs/each_library.c)
target_link_libraries(each_library PRIVATE
  CUDA::cublas CUDA::cufft CUDA::curand_static CUDA::cusolver_static CUDA::cudart CUDA::nvml)
add_test(NAME libraries COMMAND each_library)
set_tests_properties(libraries PROPERTIES PASS_REGULAR_EXPRESSION "^5 6 7 2 80000000\n")
