# The same lines work in your project, after find_package(Hostwarp).
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
find_package(Threads REQUIRED)

foreach(sample twice matrix_multiply warp_reduction streams_and_events)
  hostwarp_add_cuda_executable(${sample} ${sample}.cu)
  add_test(NAME sample:${sample} COMMAND ${sample})
endforeach()

add_executable(driver_api driver_api.cpp)
target_link_libraries(driver_api PRIVATE Hostwarp::cuda)
hostwarp_add_cuda_module(driver_api SAXPY_MODULE driver_api_kernel.cu)
add_test(NAME sample:driver_api COMMAND driver_api)

add_executable(task_runtime
  task_runtime/cpu_worker.cpp task_runtime/cuda_worker.cpp task_runtime/main.cpp
  task_runtime/task_manager.cpp)
target_link_libraries(task_runtime PRIVATE Hostwarp::cuda Threads::Threads)
hostwarp_add_cuda_module(task_runtime KERNEL_MODULE task_runtime/kernels.cu)
add_test(NAME sample:task_runtime COMMAND task_runtime)

get_property(tests DIRECTORY PROPERTY TESTS)
set_tests_properties(${tests} PROPERTIES
  ENVIRONMENT "HOSTWARP_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")

if(TARGET Hostwarp::nccl)
  hostwarp_add_cuda_executable(data_parallel data_parallel.cu)
  target_link_libraries(data_parallel PRIVATE Hostwarp::nccl)
  add_test(NAME sample:data_parallel COMMAND data_parallel)
  set_property(TEST sample:data_parallel PROPERTY ENVIRONMENT
    "HOSTWARP_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache" HOSTWARP_DEVICES=4)
else()
  hostwarp_skip_test(sample:data_parallel NCCL)
endif()

add_subdirectory(mpi_halo)
