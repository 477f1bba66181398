hostwarp_add_gtest(device_math_test SOURCES math_test.cpp LIBRARIES hostwarp_headers)
target_compile_options(device_math_test PRIVATE -ffp-contract=off)
