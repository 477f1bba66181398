// CUDA's qualifiers, as clang spells them. Included again to replace a toolkit's definitions.

#undef __host__
#undef __device__
#undef __global__
#undef __shared__
#undef __constant__
#undef __grid_constant__
#undef __launch_bounds__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __grid_constant__ __attribute__((grid_constant))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))

// CUTLASS would leave the qualifier out for clang, and its tensor maps would be in local memory.
#ifndef CUTLASS_GRID_CONSTANT
#define CUTLASS_GRID_CONSTANT __grid_constant__
#endif

// Clang lacks these. hostwarp-cc finds the marks in its output.
#undef __managed__
#undef __cluster_dims__
#undef __block_size__
#define __managed__ __attribute__((device, section("hostwarp_managed")))
#define __cluster_dims__(...) __attribute__((annotate("hostwarp_cluster", ##__VA_ARGS__)))
#define __block_size__(block, ...)               \
  __attribute__((annotate("hostwarp_block_size", \
                          HOSTWARP_EXTENTS block __VA_OPT__(, HOSTWARP_EXTENTS __VA_ARGS__))))
#define HOSTWARP_EXTENTS(x, y, z) x, y, z

// Clang's lambdas are ordinary ones on both sides, with none of the limits that these ask about.
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false

// Hints about registers and inlining, which change no result.
#undef __maxnreg__
#undef __inline_hint__
#undef __nv_pure__
#define __maxnreg__(count)
#define __inline_hint__
#define __nv_pure__ __attribute__((pure))
