# A user's project, which gets Hostwarp from an installation or, given its URL, from git.
cmake_minimum_required(VERSION 3.25)
project(Consumer CXX)

if(HOSTWARP_URL)
  include(FetchContent)
  FetchContent_Declare(Hostwarp GIT_REPOSITORY "${HOSTWARP_URL}" GIT_TAG "${HOSTWARP_COMMIT}")
  FetchContent_MakeAvailable(Hostwarp)
else()
  find_package(Hostwarp REQUIRED)
endif()

hostwarp_add_cuda_executable(twice twice.cu)
