# A CUDA-aware Open MPI, which `scripts/setup test` installs from conda-forge, with mpi4py and CuPy.
set(open_mpi "${PROJECT_SOURCE_DIR}/build/open-mpi")
set(python "${PROJECT_SOURCE_DIR}/build/python-clients/bin/python")
if(NOT EXISTS "${open_mpi}/bin/mpirun" OR NOT EXISTS "${python}")
  hostwarp_skip_test(mpi "the packages that `scripts/setup test` installs with micromamba")
  return()
endif()

# hostwarp_add_mpi_test(NAME MPIRUN_OPTIONS... [RUN OPTIONS...]): two ranks, on this machine alone.
function(hostwarp_add_mpi_test name)
  cmake_parse_arguments(PARSE_ARGV 1 "" "" "" RUN)
  add_test(NAME mpi_${name}
    COMMAND "${open_mpi}/bin/mpirun" -n 2 --oversubscribe --allow-run-as-root
            --mca opal_cuda_support 1 ${_UNPARSED_ARGUMENTS}
            $<TARGET_FILE:hostwarp> run --devices 2 ${_RUN}
            "${python}" -B "${CMAKE_CURRENT_SOURCE_DIR}/exchange.py")
  set_property(TEST mpi_${name} PROPERTY ENVIRONMENT
    "HOSTWARP_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache" CUPY_CACHE_IN_MEMORY=1
    "MPI4PY_LIBMPI=${open_mpi}/lib/libmpi.so.40" "LD_LIBRARY_PATH=${open_mpi}/lib"
    "UCX_TLS=self,sm,cuda")
endfunction()

hostwarp_add_mpi_test(staged --mca pml ob1 --mca btl self,sm)
hostwarp_add_mpi_test(ipc --mca pml ob1 --mca btl self,smcuda RUN --check)
hostwarp_add_mpi_test(ucx --mca pml ucx --mca pml_ucx_tls any --mca pml_ucx_devices any --mca btl self)
