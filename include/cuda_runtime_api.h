/* The CUDA runtime API, as C sees it. */
#ifndef __CUDA_RUNTIME_API_H__
#define __CUDA_RUNTIME_API_H__

#include "builtin_types.h"
#include "hostwarp/runtime/functions.h"

#define CUDART_VERSION 13000

#endif
