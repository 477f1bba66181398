/* NVTX's names for the objects of the driver API. They do nothing. */
#pragma once
#pragma GCC system_header

#include "../cuda.h"
#include "nvToolsExt.h"

/* clang-format off */
HOSTWARP_NVTX_TEXT(void, nvtxNameCuDevice, {}, CUdevice device, )
HOSTWARP_NVTX_TEXT(void, nvtxNameCuContext, {}, CUcontext context, )
HOSTWARP_NVTX_TEXT(void, nvtxNameCuStream, {}, CUstream stream, )
HOSTWARP_NVTX_TEXT(void, nvtxNameCuEvent, {}, CUevent event, )
/* clang-format on */

#define nvtxNameCuDevice HOSTWARP_NVTX_FORM(nvtxNameCuDevice)
#define nvtxNameCuContext HOSTWARP_NVTX_FORM(nvtxNameCuContext)
#define nvtxNameCuStream HOSTWARP_NVTX_FORM(nvtxNameCuStream)
#define nvtxNameCuEvent HOSTWARP_NVTX_FORM(nvtxNameCuEvent)
