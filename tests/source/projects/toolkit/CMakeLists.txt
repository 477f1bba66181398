# An ordinary CUDA project that uses more of a toolkit than its runtime.
cmake_minimum_required(VERSION 3.25)
project(UsesToolkit CXX CUDA)
find_package(CUDAToolkit REQUIRED)
enable_testing()

add_executable(compile_at_run_time ../../programs/compile_at_run_time.cpp)
target_link_libraries(compile_at_run_time PRIVATE CUDA::nvrtc CUDA::cudart)
add_test(NAME nvrtc COMMAND compile_at_run_time)
set_tests_properties(nvrtc PROPERTIES PASS_REGULAR_EXPRESSION "^42\n")
