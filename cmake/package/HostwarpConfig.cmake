# find_package(Hostwarp): the targets Hostwarp::cudart, Hostwarp::cuda and Hostwarp::cc, one for
# each library below, and the functions of HostwarpFunctions.cmake. With HOSTWARP_BACKEND=cuda they
# stand for NVIDIA's toolkit.
include("${CMAKE_CURRENT_LIST_DIR}/HostwarpFunctions.cmake")

set(_hostwarp_replaced cublas cublasLt cufft curand cusolver cusparse)

function(_hostwarp_import)
  get_filename_component(prefix "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../.." ABSOLUTE)
  add_executable(Hostwarp::cc IMPORTED)
  set_target_properties(Hostwarp::cc PROPERTIES IMPORTED_LOCATION "${prefix}/bin/hostwarp-cc")
  foreach(library cudart cuda nccl nvidia-ml ${_hostwarp_replaced})
    add_library(Hostwarp::${library} SHARED IMPORTED)
    set_target_properties(Hostwarp::${library} PROPERTIES
      IMPORTED_LOCATION "${prefix}/lib/lib${library}.so"
      INTERFACE_INCLUDE_DIRECTORIES "${prefix}/include"
      # An RPATH, unlike a RUNPATH, wins over an LD_LIBRARY_PATH that holds NVIDIA's libraries.
      INTERFACE_LINK_OPTIONS "LINKER:--disable-new-dtags")
  endforeach()
endfunction()

function(_hostwarp_import_toolkit)
  add_executable(Hostwarp::cc IMPORTED)
  set_target_properties(Hostwarp::cc PROPERTIES IMPORTED_LOCATION "${CUDAToolkit_NVCC_EXECUTABLE}")
  add_library(Hostwarp::cudart INTERFACE IMPORTED)
  add_library(Hostwarp::cuda INTERFACE IMPORTED)
  target_link_libraries(Hostwarp::cudart INTERFACE
    CUDA::cudart "${CUDAToolkit_LIBRARY_DIR}/libcudadevrt.a")
  target_link_libraries(Hostwarp::cuda INTERFACE CUDA::cuda_driver)
  add_library(Hostwarp::nvidia-ml INTERFACE IMPORTED)
  target_link_libraries(Hostwarp::nvidia-ml INTERFACE CUDA::nvml)
  foreach(library IN LISTS _hostwarp_replaced)
    add_library(Hostwarp::${library} INTERFACE IMPORTED)
    target_link_libraries(Hostwarp::${library} INTERFACE CUDA::${library})
  endforeach()

  # NCCL is no part of the toolkit, so its target exists only where it is installed.
  set(hints ${NCCL_ROOT} ENV NCCL_ROOT ENV NCCL_HOME)
  find_library(HOSTWARP_NCCL_LIBRARY NAMES nccl libnccl.so.2
    HINTS ${hints} "${CUDAToolkit_LIBRARY_DIR}" PATH_SUFFIXES lib)
  find_path(HOSTWARP_NCCL_HEADERS nccl.h
    HINTS ${hints} ${CUDAToolkit_INCLUDE_DIRS} PATH_SUFFIXES include)
  if(HOSTWARP_NCCL_LIBRARY AND HOSTWARP_NCCL_HEADERS)
    add_library(Hostwarp::nccl SHARED IMPORTED)
    set_target_properties(Hostwarp::nccl PROPERTIES
      IMPORTED_LOCATION "${HOSTWARP_NCCL_LIBRARY}"
      INTERFACE_INCLUDE_DIRECTORIES "${HOSTWARP_NCCL_HEADERS}")
  endif()
endfunction()

if(TARGET Hostwarp::cc)
  return()
elseif(HOSTWARP_BACKEND STREQUAL "cuda")
  find_package(CUDAToolkit REQUIRED)
  _hostwarp_import_toolkit()
else()
  _hostwarp_import()
endif()
