# A folder with the layout of NVIDIA's toolkit, for builds that look for nvcc or use CUDA_HOME.
# It holds only relative links, so it moves with the prefix.
set(toolkit "${PROJECT_BINARY_DIR}/toolkit")
file(REMOVE_RECURSE "${toolkit}")
file(MAKE_DIRECTORY "${toolkit}/bin" "${toolkit}/include" "${toolkit}/lib64/stubs")
file(CREATE_LINK ../../bin/hostwarp-cc "${toolkit}/bin/nvcc" SYMBOLIC)
file(CREATE_LINK ../../libexec/hostwarp/bin/nvidia-smi "${toolkit}/bin/nvidia-smi" SYMBOLIC)
file(CREATE_LINK lib64 "${toolkit}/lib" SYMBOLIC)
file(CREATE_LINK ../libcuda.so "${toolkit}/lib64/stubs/libcuda.so" SYMBOLIC)
file(GLOB libraries RELATIVE "${PROJECT_BINARY_DIR}/lib" "${stand_ins}/*")
foreach(library cuda cudart ${replaced_libraries})
  list(APPEND libraries lib${library}.so)
endforeach()
foreach(library ${libraries} libcuda.so.1 libcudart.so.13)
  cmake_path(GET library FILENAME name)
  file(CREATE_LINK "../../lib/${library}" "${toolkit}/lib64/${name}" SYMBOLIC)
endforeach()

file(GLOB headers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/include/[a-z]*")
foreach(header IN LISTS headers)
  file(CREATE_LINK "../../${header}" "${toolkit}/${header}" SYMBOLIC)
endforeach()
file(CREATE_LINK ../../libexec/hostwarp/cccl/cuda/cccl/headers/include "${toolkit}/include/cccl"
  SYMBOLIC)

# Programs still name these, though every .cu file already has all that they declare.
foreach(header common_functions device_atomic_functions device_double_functions host_config
               math_functions sm_20_atomic_functions sm_20_intrinsics sm_30_intrinsics
               sm_32_atomic_functions sm_32_intrinsics sm_35_atomic_functions sm_35_intrinsics
               sm_60_atomic_functions sm_61_intrinsics surface_indirect_functions
               texture_indirect_functions)
  file(CREATE_LINK device_functions.h "${toolkit}/include/${header}.h" SYMBOLIC)
endforeach()
