# Hostwarp as users meet it: the command, the cache, odd surroundings, and the installed tree.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

file(GLOB suites CONFIGURE_DEPENDS test_*.py)
foreach(suite IN LISTS suites)
  cmake_path(GET suite STEM name)
  string(REPLACE "test_" "command_" name ${name})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B "${suite}" --verbose)
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "HOSTWARP_BUILD=${PROJECT_BINARY_DIR}"
    SKIP_RETURN_CODE 77)
endforeach()

# A second build of the whole product takes too long for CI, so it needs `ctest -C Full`.
add_test(NAME command_fetching CONFIGURATIONS Full
  COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_install.py" Fetching.build_all)
set_tests_properties(command_fetching PROPERTIES ENVIRONMENT "HOSTWARP_BUILD=${PROJECT_BINARY_DIR}")
