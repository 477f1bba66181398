hostwarp_add_gtest(numeric_test SOURCES numeric_test.cpp LIBRARIES hostwarp_numeric)
# A setting for the program's own OpenBLAS, which ours must not heed.
set_property(TEST numeric_test APPEND PROPERTY ENVIRONMENT OPENBLAS_CORETYPE=Prescott)
