hostwarp_add_gtest(scheduler_test SOURCES queue_test.cpp LIBRARIES hostwarp_scheduler)
set_tests_properties(scheduler_test PROPERTIES TIMEOUT 120)

# A benchmark, which is here because it needs the library.
add_executable(against_tbb EXCLUDE_FROM_ALL "${PROJECT_SOURCE_DIR}/benchmarks/scheduler/against_tbb.cpp")
target_link_libraries(against_tbb PRIVATE hostwarp_scheduler hostwarp_tbb)
set_target_properties(against_tbb PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/dev")
