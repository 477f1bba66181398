set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(NOT MPI_FOUND)
  hostwarp_skip_test(sample:mpi_halo MPI)
  return()
endif()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
hostwarp_add_cuda_executable(mpi_halo mpi_halo.cu)
target_link_libraries(mpi_halo PRIVATE MPI::MPI_CXX)

add_test(NAME sample:mpi_halo
  COMMAND "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} 2
          "$<$<TARGET_EXISTS:hostwarp>:${PROJECT_BINARY_DIR}/bin/hostwarp;run>"
          $<TARGET_FILE:mpi_halo>
  COMMAND_EXPAND_LISTS)
# Open MPI's settings for two ranks on this machine alone, even with one core or as root.
set_property(TEST sample:mpi_halo PROPERTY ENVIRONMENT
  "HOSTWARP_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache"
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_plm=isolated OMPI_MCA_pml=ob1
  OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo)
