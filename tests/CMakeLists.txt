find_package(GTest REQUIRED)

# Holds the precompiled header that the tests share.
file(CONFIGURE OUTPUT test_headers.cpp CONTENT "")
add_executable(test_headers "${CMAKE_CURRENT_BINARY_DIR}/test_headers.cpp")
target_link_libraries(test_headers PRIVATE GTest::gtest_main)
target_compile_options(test_headers PRIVATE -O0)
target_precompile_headers(test_headers PRIVATE ${HOSTWARP_STANDARD_HEADERS} <gtest/gtest.h> <random>)
set_target_properties(test_headers PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

# hostwarp_add_gtest(NAME [OWN_HEADERS] SOURCES file... [LIBRARIES target...])
# OWN_HEADERS is for a test with compiler flags of its own.
function(hostwarp_add_gtest name)
  cmake_parse_arguments(PARSE_ARGV 1 arg OWN_HEADERS "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE GTest::gtest_main ${arg_LIBRARIES})
  target_compile_options(${name} PRIVATE -O0) # Tests take longer to optimise than to run.
  if(NOT arg_OWN_HEADERS)
    target_precompile_headers(${name} REUSE_FROM test_headers)
  endif()
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "HOSTWARP_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")
endfunction()

hostwarp_add_subdirectories()
