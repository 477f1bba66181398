find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_package(CUDAToolkit 13.0 EXACT QUIET)
set(test_cache "HOSTWARP_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")

hostwarp_add_gtest(runtime_test
  SOURCES context_test.cpp device_code_test.cpp graph_test.cpp handles_test.cpp launch_test.cpp memory_test.cpp
    process_test.cpp texture_test.cpp
  LIBRARIES hostwarp_cuda hostwarp_cudart)
set_tests_properties(runtime_test PROPERTIES TIMEOUT 300)

set(program "${CMAKE_CURRENT_BINARY_DIR}/device_transfers")
add_test(NAME device_transfers_builds
  COMMAND hostwarp-cc -rdc=true "${CMAKE_CURRENT_SOURCE_DIR}/device_transfers.cu" -o "${program}")
add_test(NAME device_transfers COMMAND "${program}")
set_tests_properties(device_transfers_builds PROPERTIES FIXTURES_SETUP device_transfers)
set_tests_properties(device_transfers PROPERTIES
  FIXTURES_REQUIRED device_transfers ENVIRONMENT "${test_cache}")

set(program "${CMAKE_CURRENT_BINARY_DIR}/access_patterns")
add_test(NAME access_patterns_builds
  COMMAND hostwarp-cc -O2 "${CMAKE_CURRENT_SOURCE_DIR}/access_patterns.cu" -o "${program}")
set_tests_properties(access_patterns_builds PROPERTIES FIXTURES_SETUP access_patterns)
foreach(setting HOSTWARP_WIDTH=32 HOSTWARP_WIDTH=128 HOSTWARP_CPU=x86-64-v2)
  add_test(NAME access_patterns:${setting} COMMAND "${program}")
  set_tests_properties(access_patterns:${setting} PROPERTIES
    FIXTURES_REQUIRED access_patterns ENVIRONMENT "${test_cache};HOSTWARP_TIER=mixed;${setting}")
endforeach()

# The stress test, with the scheduler, the core and the APIs compiled again under a sanitizer.
function(hostwarp_add_stress_test name sanitizers)
  # Of the cache, these keep tables that threads share.
  set(sources api/exports/shim.cpp cache/compiler_client.cpp cache/kernels.cpp)
  list(TRANSFORM sources PREPEND "${PROJECT_SOURCE_DIR}/src/")
  foreach(part hostwarp_scheduler hostwarp_core hostwarp_api)
    get_target_property(folder ${part} SOURCE_DIR)
    get_target_property(files ${part} SOURCES)
    foreach(file IN LISTS files)
      cmake_path(ABSOLUTE_PATH file BASE_DIRECTORY "${folder}")
      list(APPEND sources "${file}")
    endforeach()
  endforeach()
  hostwarp_add_gtest(${name} OWN_HEADERS SOURCES plain_allocator.cpp stress_test.cpp ${sources}
    LIBRARIES hostwarp_cudart_stubs hostwarp_core hostwarp_foreign_runtime hostwarp_tbb)
  target_compile_definitions(${name} PRIVATE HOSTWARP_SHIM_API=0)
  target_precompile_headers(${name} PRIVATE
    ${HOSTWARP_STANDARD_HEADERS} <fmt/core.h> "${PROJECT_SOURCE_DIR}/src/core/contexts/context.h")
  target_compile_options(${name} PRIVATE -fsanitize=${sanitizers} -fno-sanitize-recover=all)
  target_link_options(${name} PRIVATE -fsanitize=${sanitizers})
  # It finds the compiler as a program in bin/ would. Its sources are linted where they belong.
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/stress" EXPORT_COMPILE_COMMANDS OFF
    EXCLUDE_FROM_ALL ON)
  set_tests_properties(${name} PROPERTIES TIMEOUT 300 FIXTURES_REQUIRED sanitized ENVIRONMENT
    "${test_cache};HOSTWARP_THREADS=3;TSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/tsan.suppressions")
endfunction()

add_library(hostwarp_cudart_stubs OBJECT "${PROJECT_SOURCE_DIR}/src/api/exports/shim.cpp")
target_compile_definitions(hostwarp_cudart_stubs PRIVATE HOSTWARP_SHIM_API=13)
target_link_libraries(hostwarp_cudart_stubs PRIVATE hostwarp_headers)
hostwarp_add_stress_test(stress_address address,undefined)
# Callers may pass any number as an enum of the APIs, and are then told so.
target_compile_options(stress_address PRIVATE -fno-sanitize=enum)
hostwarp_add_stress_test(stress_thread thread)
# Only those who run the tests pay for these two.
add_test(NAME stress_builds
  COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --target stress_address stress_thread)
set_tests_properties(stress_builds PROPERTIES FIXTURES_SETUP sanitized RUN_SERIAL ON)
hostwarp_add_gtest(stress_test SOURCES stress_test.cpp LIBRARIES hostwarp_cuda hostwarp_cudart)

# CUDA 12, where scripts/setup has installed it.
find_program(HOSTWARP_NVCC_12 nvcc PATHS "${PROJECT_SOURCE_DIR}/build/cuda-12.9/bin" NO_DEFAULT_PATH)
if(HOSTWARP_NVCC_12)
  foreach(linkage static shared)
    set(program "${CMAKE_CURRENT_BINARY_DIR}/cuda12_${linkage}")
    add_test(NAME cuda12_${linkage}_builds
      COMMAND "${HOSTWARP_NVCC_12}" -ccbin g++ -w -arch=sm_90 -cudart=${linkage}
              "${CMAKE_CURRENT_SOURCE_DIR}/cuda12.cu" -o "${program}")
    add_test(NAME cuda12_${linkage} COMMAND hostwarp run "${program}")
    set_tests_properties(cuda12_${linkage}_builds PROPERTIES FIXTURES_SETUP cuda12_${linkage})
    set_tests_properties(cuda12_${linkage} PROPERTIES
      FIXTURES_REQUIRED cuda12_${linkage} ENVIRONMENT "${test_cache}")
  endforeach()
  cmake_path(GET HOSTWARP_NVCC_12 PARENT_PATH bin_12)
  set(originals "${bin_12}/../lib/libcudart.so.12")
else()
  hostwarp_skip_test(cuda12 "CUDA 12, which `scripts/setup test` installs with micromamba")
endif()

if(CUDAToolkit_FOUND)
  list(APPEND originals
    "${CUDAToolkit_LIBRARY_DIR}/libcudart.so.13" "${CUDAToolkit_LIBRARY_DIR}/stubs/libcuda.so")
  foreach(name cublas.so.13 cublasLt.so.13 cufft.so.12 curand.so.10 cusolver.so.12 cusparse.so.12
          nccl.so.2)
    list(APPEND originals "${CUDAToolkit_LIBRARY_DIR}/lib${name}")
  endforeach()
endif()
set(exports Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/exports.py")
set(places "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}" "${PROJECT_SOURCE_DIR}/docs/api-coverage.md")
add_test(NAME exports COMMAND ${exports} check ${places} ${originals})
add_custom_target(update-api-coverage COMMAND ${exports} update ${places}
  DEPENDS hostwarp_cuda hostwarp_cudart hostwarp_cudart12 hostwarp_libraries)
