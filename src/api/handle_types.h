// The ways in which virtual memory and pools can ask to be shared.
#pragma once

#include "core/status.h"

namespace hostwarp::api {

// Refuses fabric handles silently, since programs try them first and fall back to a descriptor.
inline void requireKnownHandleTypes(unsigned types) {
  core::require(!(types & ~(CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR | CU_MEM_HANDLE_TYPE_FABRIC)));
  core::require(!(types & CU_MEM_HANDLE_TYPE_FABRIC), CUDA_ERROR_NOT_SUPPORTED);
}

}  // namespace hostwarp::api
