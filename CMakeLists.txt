cmake_minimum_required(VERSION 3.25)

set(HOSTWARP_BACKEND cpu CACHE STRING
  "cpu, or cuda to build only the samples and conformance tests, for NVIDIA hardware")
if(NOT HOSTWARP_BACKEND MATCHES "^(cpu|cuda)$")
  message(FATAL_ERROR "HOSTWARP_BACKEND is '${HOSTWARP_BACKEND}'; it must be cpu or cuda")
endif()

# The device library needs clang 22 anyway, so it is the default for everything.
find_program(HOSTWARP_CLANG clang++-22)
if(HOSTWARP_BACKEND STREQUAL "cpu" AND HOSTWARP_CLANG
   AND NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  set(CMAKE_CXX_COMPILER "${HOSTWARP_CLANG}")
endif()

project(Hostwarp VERSION 0.1.0 LANGUAGES C CXX)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(BuildSettings)
include(PrecompiledHeaders)

if(HOSTWARP_BUILD_TESTS)
  enable_testing()
endif()

if(HOSTWARP_BACKEND STREQUAL "cuda")
  include(cmake/package/HostwarpConfig.cmake)
  set(tests tests/conformance)
else()
  include(PrivateLibraries)
  add_subdirectory(scheduler)
  add_subdirectory(src)
  include(Cccl)
  add_subdirectory(cmake/package)
  set(tests tests)
  if(PROJECT_IS_TOP_LEVEL)
    include(Install)
  endif()
endif()

if(HOSTWARP_BUILD_SAMPLES)
  add_subdirectory(samples)
endif()
if(HOSTWARP_BUILD_TESTS)
  add_subdirectory(${tests})
endif()
