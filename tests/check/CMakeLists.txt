find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

hostwarp_add_gtest(check_clock SOURCES clock_test.cpp LIBRARIES hostwarp_check)

foreach(name scenarios options verdict text debugger)
  add_test(NAME check_${name}
    COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py" --verbose)
  set_tests_properties(check_${name} PROPERTIES
    ENVIRONMENT "HOSTWARP_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/command"
    SKIP_RETURN_CODE 77)
endforeach()
