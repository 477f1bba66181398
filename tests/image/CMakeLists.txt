hostwarp_add_gtest(image_test
  SOURCES fatbin_test.cpp program_test.cpp
  LIBRARIES hostwarp_image ${HOSTWARP_ZSTD} ${HOSTWARP_LZ4})
