add_library(hostwarp_scheduler STATIC
  src/alarms.cpp src/host_threads.cpp src/interpreter_lock.cpp src/job.cpp src/queue.cpp
  src/shuffler.cpp src/workers.cpp)
target_include_directories(hostwarp_scheduler PUBLIC include)
target_link_libraries(hostwarp_scheduler PRIVATE hostwarp_headers hostwarp_tbb)
