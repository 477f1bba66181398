// Between the runtime's channel descriptions and the core's formats.
#pragma once

#include <cuda_runtime_api.h>

#include "core/textures/format.h"

namespace hostwarp::api {

const core::TexelFormat& formatOf(const cudaChannelFormatDesc& description);
cudaChannelFormatDesc toRuntime(const core::TexelFormat& format);

// Both APIs share their arrays.
inline CUarray toDriver(cudaArray_const_t array) {
  return reinterpret_cast<CUarray>(const_cast<cudaArray_t>(array));
}

}  // namespace hostwarp::api
