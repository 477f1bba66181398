/* What lets the host API headers serve C and C++, and both kinds of default stream. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define HOSTWARP_BEGIN_C extern "C" {
#define HOSTWARP_END_C }
#define HOSTWARP_DEFAULT(value) = value
#else
#define HOSTWARP_BEGIN_C
#define HOSTWARP_END_C
#define HOSTWARP_DEFAULT(value)
#endif

/* A function that takes a stream (PTSZ), or uses the default one (PTDS), has a twin for which
   stream 0 is the calling thread's own. */
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define HOSTWARP_PTSZ(name) name##_ptsz
#define HOSTWARP_PTDS(name) name##_ptds
#else
#define HOSTWARP_PTSZ(name) name
#define HOSTWARP_PTDS(name) name
#endif

/* Calling conventions that programs write on their callbacks. Linux has only one. */
#define CUDAAPI
#define CUDA_CB
#define CUDARTAPI
#define CUDART_CB
