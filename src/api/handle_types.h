// The ways in which virtual memory and pools can ask to be shared.
#pragma once

#include "core/status.h"

namespace hostwarp::api {

// Programs try a fabric handle first, and fall back to a descriptor. So there is no message.
inline void requireKnownHandleTypes(unsigned types) {
  core::require(!(types & ~(CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR | CU_MEM_HANDLE_TYPE_FABRIC)));
  core::require(!(types & CU_MEM_HANDLE_TYPE_FABRIC), CUDA_ERROR_NOT_SUPPORTED);
}

}  // namespace hostwarp::api
