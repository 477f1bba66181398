if(NOT TARGET Hostwarp::nccl)
  hostwarp_skip_test(sample:data_parallel NCCL)
  return()
endif()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/..")
hostwarp_add_cuda_executable(data_parallel data_parallel.cu)
target_link_libraries(data_parallel PRIVATE Hostwarp::nccl)

add_test(NAME sample:data_parallel COMMAND data_parallel)
set_property(TEST sample:data_parallel PROPERTY ENVIRONMENT
  "HOSTWARP_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache" HOSTWARP_DEVICES=4)
