# PyTorch from PyPI, in an environment of its own: it asks for other versions of NVIDIA's packages.
set(HOSTWARP_TEST_PYTORCH "${PROJECT_SOURCE_DIR}/build/pytorch/bin/python"
  CACHE FILEPATH "A Python with the packages of tests/pytorch/requirements.txt")
if(NOT EXISTS "${HOSTWARP_TEST_PYTORCH}")
  hostwarp_skip_test(pytorch "the packages that `scripts/setup test` installs")
  return()
endif()
set(cache "${PROJECT_BINARY_DIR}/test-cache")
set(environment
  "HOSTWARP_CACHE_DIR=${cache}" "TORCH_EXTENSIONS_DIR=${cache}-torch/extensions"
  "TORCHINDUCTOR_CACHE_DIR=${cache}-torch/inductor" "TRITON_CACHE_DIR=${cache}-torch/triton"
  "XDG_CACHE_HOME=${cache}-torch" CUPY_CACHE_IN_MEMORY=1 OMP_WAIT_POLICY=passive
  PYTHONDONTWRITEBYTECODE=1)

file(GLOB suites CONFIGURE_DEPENDS test_*.py)
foreach(suite IN LISTS suites)
  cmake_path(GET suite STEM name)
  string(REPLACE "test_" "pytorch_" name ${name})
  add_test(NAME ${name}
    COMMAND hostwarp run "${HOSTWARP_TEST_PYTORCH}" -m pytest -p no:cacheprovider "${suite}")
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}")
endforeach()
