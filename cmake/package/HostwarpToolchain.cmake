# Builds a project that uses CMake's CUDA language, or FindCUDAToolkit, for Hostwarp:
#   cmake --toolchain PREFIX/lib/cmake/Hostwarp/HostwarpToolchain.cmake
get_filename_component(_hostwarp "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

set(CMAKE_CUDA_COMPILER "${_hostwarp}/bin/hostwarp-cc")
set(Hostwarp_DIR "${CMAKE_CURRENT_LIST_DIR}" CACHE PATH "Hostwarp's CMake package")

set(CUDAToolkit_BIN_DIR "${_hostwarp}/bin" CACHE PATH "")
set(CUDAToolkit_NVCC_EXECUTABLE "${CMAKE_CUDA_COMPILER}" CACHE FILEPATH "")
set(CUDA_cuda_driver_LIBRARY "${_hostwarp}/lib/libcuda.so" CACHE FILEPATH "")
set(CUDA_CUDART "${_hostwarp}/lib/libcudart.so" CACHE FILEPATH "")
foreach(_library cudart cublas cublasLt cufft curand cusolver cusparse)
  foreach(_variable CUDA_${_library}_LIBRARY CUDA_${_library}_static_LIBRARY)
    set(${_variable} "${_hostwarp}/lib/lib${_library}.so" CACHE FILEPATH "")
  endforeach()
endforeach()
# `hostwarp build` sets these for Makefiles. CMake would take the folders for the compiler's own, and
# leave them out of its commands.
foreach(_variable C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH)
  string(REPLACE ":" ";" _folders "$ENV{${_variable}}")
  list(REMOVE_ITEM _folders "${_hostwarp}/toolkit/include" "${_hostwarp}/toolkit/lib64")
  list(JOIN _folders ":" _folders)
  set(ENV{${_variable}} "${_folders}")
endforeach()

# For the older FindCUDA module.
set(CUDA_TOOLKIT_ROOT_DIR "${_hostwarp}/toolkit" CACHE PATH "")
set(CUDA_NVCC_EXECUTABLE "${_hostwarp}/toolkit/bin/nvcc" CACHE FILEPATH "")
# Debian 12's CMake stops unless it finds this library, which CUDA no longer has.
if(CMAKE_VERSION VERSION_LESS 3.25.2)
  set(CUDA_nvToolsExt_LIBRARY "${_hostwarp}/lib/libcudart.so" CACHE FILEPATH "")
endif()

# The other libraries and the headers are those of the toolkit that hostwarp-cc uses, if any.
set(_hostwarp_libraries "${_hostwarp}/lib")
execute_process(COMMAND "${CMAKE_CUDA_COMPILER}" --verbose ERROR_VARIABLE _hostwarp_settings)
if(_hostwarp_settings MATCHES "#\\$ TOOLKIT=([^\n]*)")
  set(CUDAToolkit_TARGET_DIR "${CMAKE_MATCH_1}")
  list(APPEND _hostwarp_libraries "${CMAKE_MATCH_1}/lib")
  list(APPEND CMAKE_PREFIX_PATH "${CMAKE_MATCH_1}/lib/cmake")
else()
  set(CUDAToolkit_TARGET_DIR "${_hostwarp}/toolkit")
  list(APPEND CMAKE_PREFIX_PATH "${_hostwarp}/libexec/hostwarp/cccl/cuda/cccl/headers")
endif()
list(APPEND CMAKE_LIBRARY_PATH "${_hostwarp}/lib/hostwarp" ${_hostwarp_libraries})

# An RPATH, unlike a RUNPATH, wins over an LD_LIBRARY_PATH that holds NVIDIA's libraries.
foreach(_kind EXE SHARED MODULE)
  set(CMAKE_${_kind}_LINKER_FLAGS_INIT "-Wl,--disable-new-dtags")
endforeach()
list(APPEND CMAKE_BUILD_RPATH ${_hostwarp_libraries} "${_hostwarp}/lib/openmp")

# A program loads what `hostwarp run` would preload, such as to make NVRTC keep its PTX.
string(APPEND CMAKE_EXE_LINKER_FLAGS_INIT
  " -L\"${_hostwarp}/lib\" -Wl,-rpath,\"${_hostwarp}/lib\""
  " -Wl,--push-state,--no-as-needed,-lhostwarp_redirect,--pop-state")
