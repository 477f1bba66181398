hostwarp_add_gtest(cache_test SOURCES store_test.cpp trial_test.cpp LIBRARIES hostwarp_cache)
