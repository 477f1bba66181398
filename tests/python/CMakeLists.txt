# Stock Python packages as clients, in the environment that `scripts/setup test` makes.
set(HOSTWARP_TEST_PYTHON "${PROJECT_SOURCE_DIR}/build/python-clients/bin/python"
  CACHE FILEPATH "A Python with the packages of tests/python/requirements.txt")
if(NOT EXISTS "${HOSTWARP_TEST_PYTHON}")
  hostwarp_skip_test(python "the packages that `scripts/setup test` installs")
  return()
endif()
set(cache "${PROJECT_BINARY_DIR}/test-cache")

file(GLOB suites CONFIGURE_DEPENDS test_*.py)
foreach(suite IN LISTS suites)
  cmake_path(GET suite STEM name)
  string(REPLACE "test_" "python_" name ${name})
  add_test(NAME ${name}
    COMMAND hostwarp run "${HOSTWARP_TEST_PYTHON}" -B -m pytest -p no:cacheprovider "${suite}")
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "HOSTWARP_CACHE_DIR=${cache};CUPY_CACHE_IN_MEMORY=1")
endforeach()
