find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_package(CUDAToolkit 13.0 EXACT QUIET)

if(CUDAToolkit_FOUND)
  list(GET CUDAToolkit_INCLUDE_DIRS 0 toolkit_include)
  add_test(NAME headers_match_toolkit
    COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/test_against_toolkit.py"
            "${HOSTWARP_CLANG}" "${PROJECT_SOURCE_DIR}/include" "${toolkit_include}")
else()
  message(STATUS "Skipping the test headers_match_toolkit: it needs the CUDA 13.0 toolkit")
endif()
