/* NVTX's names for the objects of the runtime API. They do nothing. */
#pragma once
#pragma GCC system_header

#include "../driver_types.h"
#include "nvToolsExt.h"

/* clang-format off */
HOSTWARP_NVTX_TEXT(void, nvtxNameCudaDevice, {}, int device, )
HOSTWARP_NVTX_TEXT(void, nvtxNameCudaStream, {}, cudaStream_t stream, )
HOSTWARP_NVTX_TEXT(void, nvtxNameCudaEvent, {}, cudaEvent_t event, )
/* clang-format on */

#define nvtxNameCudaDevice HOSTWARP_NVTX_FORM(nvtxNameCudaDevice)
#define nvtxNameCudaStream HOSTWARP_NVTX_FORM(nvtxNameCudaStream)
#define nvtxNameCudaEvent HOSTWARP_NVTX_FORM(nvtxNameCudaEvent)
