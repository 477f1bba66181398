// What a cufftHandle stands for.
#pragma once

#include <vector>

#include "libraries/cufft/transform.h"
#include "libraries/handles.h"

namespace hostwarp::libraries::cufft {

struct Plan {
  std::shared_ptr<const Transform> transform;  // Null until the plan is made.
  size_t workBytes = 0;
  cudaStream_t stream = nullptr;
  std::vector<int> devices;  // Empty unless there are several.
  bool isPatient = false;    // NVFFT_PLAN_PROPERTY_INT64_PATIENT_JIT.

  // We work in the host's memory, but hold a program to the GPU's need of a work area.
  bool allocatesWorkArea = true, hasWorkArea = false;
  void* givenWorkArea = nullptr;

  // Fails if the direction is not the plan's, or it has no work area.
  void requireRunnable(int direction) const;
};

using Plans = Handles<Plan, cufftHandle, CUFFT_INVALID_PLAN>;

// Fails unless one of the cufftMakePlan functions has succeeded on it.
std::shared_ptr<Plan> madePlan(cufftHandle handle);

}  // namespace hostwarp::libraries::cufft
