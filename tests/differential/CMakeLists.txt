find_package(fmt REQUIRED)
add_executable(differential expressions.cpp main.cpp random_kernel.cpp)
target_include_directories(differential SYSTEM PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(differential PRIVATE hostwarp_cuda fmt::fmt)
target_compile_options(differential PRIVATE -O0)
set_target_properties(differential PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

function(add_differential_test name cpu width first count)
  add_test(NAME differential:${name} COMMAND differential ${first} ${count})
  set_tests_properties(differential:${name} PROPERTIES ENVIRONMENT
    "HOSTWARP_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache;HOSTWARP_CPU=${cpu};HOSTWARP_WIDTH=${width}")
endfunction()

# The same kernels at every width and for every vector unit, then more of them as users run them.
foreach(width 1 4 16 32 128)
  add_differential_test(width-${width} "" ${width} 1 25)
endforeach()
foreach(cpu x86-64-v2 x86-64-v3)
  add_differential_test(${cpu} ${cpu} 32 1 15)
endforeach()
add_differential_test(defaults "" 0 100 60)
