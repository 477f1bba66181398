find_package(GTest REQUIRED)

# hostwarp_add_gtest(NAME SOURCES file... [LIBRARIES target...])
function(hostwarp_add_gtest name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE GTest::gtest_main ${arg_LIBRARIES})
  target_compile_options(${name} PRIVATE -O0) # Tests take longer to optimise than to run.
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "HOSTWARP_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")
endfunction()

hostwarp_add_subdirectories()
