# A project from before CMake knew CUDA as a language.
cmake_minimum_required(VERSION 3.10)
project(UsesFindCuda CXX)
find_package(CUDA 12 REQUIRED)
find_package(CCCL 3 REQUIRED COMPONENTS libcudacxx)
enable_testing()

find_path(thrust thrust/version.h PATHS "${CUDA_TOOLKIT_INCLUDE}/cccl" NO_DEFAULT_PATH REQUIRED)

set(programs ../../programs)
set(CUDA_SEPARABLE_COMPILATION ON)
cuda_add_executable(sum ${programs}/main.cpp ${programs}/scale.cu ${programs}/sum.cu
  OPTIONS -DFACTOR=3)
add_test(NAME sum COMMAND sum)
set_tests_properties(sum PROPERTIES PASS_REGULAR_EXPRESSION "^14850\n")
