# Hostwarp as users meet it: the command, the cache, odd surroundings, and the installed tree.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

# It is a second build of the whole product, so it runs only with `ctest -C Full`, as in CI.
set(only_for_command_fetching CONFIGURATIONS Full)

file(GLOB suites CONFIGURE_DEPENDS test_*.py)
foreach(suite IN LISTS suites)
  cmake_path(GET suite STEM name)
  string(REPLACE "test_" "command_" name ${name})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B "${suite}" --verbose ${only_for_${name}})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "HOSTWARP_BUILD=${PROJECT_BINARY_DIR}"
    SKIP_RETURN_CODE 77)
endforeach()
