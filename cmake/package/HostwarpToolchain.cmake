# Builds a project that uses CMake's CUDA language, or FindCUDAToolkit, for Hostwarp:
#   cmake --toolchain PREFIX/lib/cmake/Hostwarp/HostwarpToolchain.cmake
get_filename_component(_hostwarp "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

set(CMAKE_CUDA_COMPILER "${_hostwarp}/bin/hostwarp-cc")
set(Hostwarp_DIR "${CMAKE_CURRENT_LIST_DIR}" CACHE PATH "Hostwarp's CMake package")

set(CUDAToolkit_BIN_DIR "${_hostwarp}/bin" CACHE PATH "")
set(CUDAToolkit_NVCC_EXECUTABLE "${CMAKE_CUDA_COMPILER}" CACHE FILEPATH "")
set(CUDA_cuda_driver_LIBRARY "${_hostwarp}/lib/libcuda.so" CACHE FILEPATH "")
foreach(_variable CUDA_CUDART CUDA_cudart_LIBRARY CUDA_cudart_static_LIBRARY)
  set(${_variable} "${_hostwarp}/lib/libcudart.so" CACHE FILEPATH "")
endforeach()
# Debian 12's CMake stops unless it finds this library, which CUDA no longer has.
if(CMAKE_VERSION VERSION_LESS 3.25.2)
  set(CUDA_nvToolsExt_LIBRARY "${_hostwarp}/lib/libcudart.so" CACHE FILEPATH "")
endif()

# An RPATH, unlike a RUNPATH, wins over an LD_LIBRARY_PATH that holds NVIDIA's libraries.
foreach(_kind EXE SHARED MODULE)
  set(CMAKE_${_kind}_LINKER_FLAGS_INIT "-Wl,--disable-new-dtags")
endforeach()
list(APPEND CMAKE_BUILD_RPATH "${_hostwarp}/lib")
