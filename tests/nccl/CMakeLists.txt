hostwarp_add_gtest(nccl_test
  SOURCES collectives_test.cpp failures_test.cpp network_test.cpp streams_test.cpp world.cpp
  LIBRARIES hostwarp_nccl13 hostwarp_cudart)
