/* The CUDA runtime API, with its helpers and, for C++, its overloads. */
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__

#include "channel_descriptor.h"
#include "cuda_device_runtime_api.h"
#include "cuda_runtime_api.h"
#include "driver_functions.h"
#include "host_defines.h"
#include "library_types.h"
#include "vector_functions.h"

#ifdef __cplusplus
#include "hostwarp/runtime/overloads.h"
#endif

#endif
