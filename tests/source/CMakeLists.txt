hostwarp_add_gtest(device_math_test OWN_HEADERS SOURCES math_test.cpp LIBRARIES hostwarp_headers)
target_compile_options(device_math_test PRIVATE -ffp-contract=off)

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
foreach(suite hostwarp_cc language cmake_projects with_toolkit)
  add_test(NAME ${suite}
    COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_${suite}.py" --verbose)
  set_tests_properties(${suite} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT
    "HOSTWARP_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/command")
endforeach()
