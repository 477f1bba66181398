find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_package(CUDAToolkit 13.0 EXACT QUIET)

# Builds PROGRAM.cu with the flags that follow, and runs it.
function(add_program_test program variant)
  set(test headers_${program}_${variant})
  add_test(NAME ${test}
    COMMAND hostwarp-cc ${ARGN} -run "${CMAKE_CURRENT_SOURCE_DIR}/${program}.cu" -o ${test})
  set_tests_properties(${test} PROPERTIES
    TIMEOUT 120 ENVIRONMENT "HOSTWARP_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")
endfunction()

# The tests that must hold with our headers and with a toolkit's. `choice` is for --cuda-headers.
function(add_header_tests name folders choice)
  hostwarp_add_gtest(headers_helpers_${name} SOURCES helpers_test.cpp per_thread_stream.cpp)
  target_include_directories(headers_helpers_${name} SYSTEM PRIVATE ${folders})
  foreach(stream legacy per-thread)
    add_program_test(default_arguments ${name}_${stream}
      "--cuda-headers=${choice}" --default-stream=${stream} -rdc=true)
  endforeach()
  add_program_test(math_overloads ${name} "--cuda-headers=${choice}")
  add_program_test(device_helpers ${name} "--cuda-headers=${choice}" -arch=sm_90 --use_fast_math)
endfunction()

add_header_tests(ours "${PROJECT_SOURCE_DIR}/include" builtin)
if(HOSTWARP_FETCH_CCCL)
  add_program_test(thrust_tuples ours --cuda-headers=builtin)
endif()
add_program_test(tile_of_a_smaller_tile ours --cuda-headers=builtin)
set_tests_properties(headers_tile_of_a_smaller_tile_ours PROPERTIES
  PASS_REGULAR_EXPRESSION "must be part of a block or of a larger tile")

if(CUDAToolkit_FOUND)
  add_header_tests(toolkit "${CUDAToolkit_INCLUDE_DIRS}" "${CUDAToolkit_BIN_DIR}/..")
  set_target_properties(headers_helpers_toolkit PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

  list(GET CUDAToolkit_INCLUDE_DIRS 0 toolkit_include)
  add_test(NAME headers_match_toolkit
    COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/test_against_toolkit.py"
            "${HOSTWARP_CLANG}" "${PROJECT_SOURCE_DIR}/include" "${toolkit_include}")
  add_test(NAME headers_of_libraries_match_toolkit
    COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/test_libraries_against_toolkit.py"
            "${HOSTWARP_CLANG}" "${PROJECT_SOURCE_DIR}/include" "${toolkit_include}"
            cublas.h cublasLt.h cublasXt.h cufftXt.h curand.h cusolverDn.h cusolverSp.h cusparse.h
            nccl.h)
  add_test(NAME headers_wmma_match_nvcc
    COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_same_output.py")
  set_tests_properties(headers_wmma_match_nvcc PROPERTIES ENVIRONMENT
    "HOSTWARP_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/command")
else()
  hostwarp_skip_test(headers_wmma_match_nvcc "the CUDA 13.0 toolkit")
  hostwarp_skip_test(headers_match_toolkit "the CUDA 13.0 toolkit")
  hostwarp_skip_test(headers_of_libraries_match_toolkit "the CUDA 13.0 toolkit")
endif()
