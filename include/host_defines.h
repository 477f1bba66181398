/* CUDA's qualifiers. Outside hostwarp-cc they mean nothing, so one header can serve both sides. */
#ifndef __HOST_DEFINES_H__
#define __HOST_DEFINES_H__

#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __device_builtin__
#define __cudart_builtin__

#ifdef __CUDACC__
#include "hostwarp/device/qualifiers.h"
#else
#ifndef __host__
#define __host__
#endif
#ifndef __device__
#define __device__
#endif
#ifndef __global__
#define __global__
#endif
#define __shared__
#define __constant__
#define __managed__
#define __grid_constant__
#define __cluster_dims__(...)
#endif

#endif
