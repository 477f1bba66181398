hostwarp_add_gtest(ptx_parser_test SOURCES parser_test.cpp docs_test.cpp LIBRARIES hostwarp_ptx)
target_compile_definitions(ptx_parser_test PRIVATE PTX_DOCS="${PROJECT_SOURCE_DIR}/docs/ptx.md")

hostwarp_add_gtest(ptx_front_end_test SOURCES front_end_test.cpp LIBRARIES hostwarp_ptx_front_end)

# The device library's arithmetic is plain C++, so it can be held against this CPU's own.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  set(bitcode "${PROJECT_SOURCE_DIR}/src/compiler/device/bitcode")
  add_library(device_arithmetic OBJECT "${bitcode}/approximations.cpp" "${bitcode}/rounding.cpp")
  target_link_libraries(device_arithmetic PUBLIC hostwarp_headers)
  target_compile_options(device_arithmetic PRIVATE -ffp-contract=off -Wno-bitwise-instead-of-logical)
  hostwarp_add_gtest(device_arithmetic_test OWN_HEADERS
    SOURCES device_arithmetic_test.cpp LIBRARIES device_arithmetic)
  target_compile_options(device_arithmetic_test PRIVATE -frounding-math)
else()
  hostwarp_skip_test(device_arithmetic_test clang)
endif()
