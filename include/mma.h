// nvcuda::wmma: matrices that a warp holds in pieces, and multiplies together.
#ifndef __CUDA_MMA_H__
#define __CUDA_MMA_H__

#if defined(__cplusplus) && defined(__CUDACC__)
#include "hostwarp/matrix/fragments.h"
#include "hostwarp/matrix/operations.h"
#endif

#endif
