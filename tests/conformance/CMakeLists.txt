# One test for each case on each route, named ROUTE:AREA/CASE. A test builds its own program.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
set(runner "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/run")

if(HOSTWARP_BACKEND STREQUAL "cuda")
  set(routes gpu)
else()
  set(routes static preload swap source toolkit check shuffle)
endif()

file(GLOB sources CONFIGURE_DEPENDS */*.cu) # So that a new case reconfigures.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})

foreach(route IN LISTS routes)
  execute_process(COMMAND ${runner} --list --route ${route}
    OUTPUT_VARIABLE cases COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(cases UNIX_COMMAND "${cases}")
  foreach(case IN LISTS cases)
    add_test(NAME ${route}:${case}
      COMMAND ${runner} --build "${PROJECT_BINARY_DIR}" --route ${route} ${case})
    set_tests_properties(${route}:${case} PROPERTIES
      LABELS "conformance;${route}"
      SKIP_RETURN_CODE 77
      ENVIRONMENT "HOSTWARP_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")
  endforeach()
endforeach()

if(HOSTWARP_BACKEND STREQUAL "cuda")
  # The machine with the GPU may have no compiler.
  add_custom_target(conformance_programs ALL
    COMMAND ${runner} --build "${PROJECT_BINARY_DIR}" --route gpu --build-only)
endif()
