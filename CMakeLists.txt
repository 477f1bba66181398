cmake_minimum_required(VERSION 3.25)

# The device library needs clang 22 anyway, so it is the default for everything.
find_program(HOSTWARP_CLANG clang++-22)
if(HOSTWARP_CLANG AND NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  set(CMAKE_CXX_COMPILER "${HOSTWARP_CLANG}")
endif()

project(Hostwarp VERSION 0.1.0 LANGUAGES C CXX)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(BuildSettings)

add_subdirectory(scheduler)
add_subdirectory(src)

if(HOSTWARP_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
