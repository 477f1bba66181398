// Handles, options, and running a plan on one device.
#include <cufftXt.h>

#include <bit>

#include "libraries/cufft/plan.h"
#include "libraries/entry.h"
#include "libraries/host.h"

namespace hostwarp::libraries {

const Statuses kStatuses = {
    .notSupported = CUFFT_NOT_IMPLEMENTED,
    .notInitialized = CUFFT_INTERNAL_ERROR,
    .outOfMemory = CUFFT_ALLOC_FAILED,
    .invalidValue = CUFFT_INVALID_VALUE,
    .executionFailed = CUFFT_EXEC_FAILED,
    .internalError = CUFFT_INTERNAL_ERROR,
};

namespace cufft {
namespace {

// Major, minor and patch. From 11.3 on, programs such as CuPy take LTO callbacks for granted.
constexpr int kVersion[] = {11, 2, 6};

bool& propertyOf(Plan& plan, cufftProperty property) {
  require(property != NVFFT_PLAN_PROPERTY_INT64_MAX_NUM_HOST_THREADS, CUFFT_NOT_SUPPORTED);
  require(property == NVFFT_PLAN_PROPERTY_INT64_PATIENT_JIT);
  return plan.isPatient;
}

// As on the GPU, the plan gives the types, whichever function was called.
void execute(cufftHandle handle, void* input, void* output, int direction) {
  const auto plan = madePlan(handle);
  require(plan->devices.empty(), CUFFT_INVALID_TYPE);
  const uintptr_t addresses = std::bit_cast<uintptr_t>(input) | std::bit_cast<uintptr_t>(output);
  require(addresses % (2 * plan->transform->problem().realBytes()) == 0);
  plan->requireRunnable(direction);
  submit(plan->stream, [=, transform = plan->transform, workArea = plan->givenWorkArea,
                        workBytes = plan->workBytes](Run& run) {
    if (workArea) run.write(workArea, contiguous(workBytes));
    transform->runOnDevice(run, input, output, direction == CUFFT_FORWARD);
  });
}

template <int kDirection>
void executeReal(cufftHandle handle, void* input, void* output) {
  execute(handle, input, output, kDirection);
}

}  // namespace

std::shared_ptr<Plan> madePlan(cufftHandle handle) {
  auto plan = Plans::get(handle);
  require(plan->transform != nullptr, CUFFT_INVALID_PLAN);
  return plan;
}

void Plan::requireRunnable(int direction) const {
  const TransformKind kind = transform->problem().kind();
  require(direction == CUFFT_FORWARD
              ? kind != TransformKind::ComplexToReal
              : direction == CUFFT_INVERSE && kind != TransformKind::RealToComplex);
  require(hasWorkArea || workBytes == 0, CUFFT_NO_WORKSPACE);
}

HOSTWARP_FUNCTION(cufftGetVersion, int* result) {
  const auto [major, minor, patch] = kVersion;
  if (result) onHost(result) = major * 1000 + minor * 100 + patch;
}

HOSTWARP_FUNCTION(cufftGetProperty, libraryPropertyType property, int* value) {
  requireOnHost(value);
  require(unsigned(property) <= PATCH_LEVEL, CUFFT_INVALID_TYPE);
  *value = kVersion[property];
}

HOSTWARP_FUNCTION(cufftCreate, cufftHandle* handle) {
  requireOnHost(handle);
  useDevice();
  *handle = Plans::create();
}

HOSTWARP_FUNCTION(cufftDestroy, cufftHandle handle) {
  if (handle != CUFFT_PLAN_NULL) Plans::destroy(handle);
}

HOSTWARP_FUNCTION(cufftSetStream, cufftHandle handle, cudaStream_t stream) {
  Plans::get(handle)->stream = stream;
}

HOSTWARP_FUNCTION(cufftSetAutoAllocation, cufftHandle handle, int allocates) {
  Plans::get(handle)->allocatesWorkArea = allocates != 0;
}

HOSTWARP_FUNCTION(cufftSetWorkArea, cufftHandle handle, void* workArea) {
  const auto plan = Plans::get(handle);
  plan->givenWorkArea = workArea;
  plan->hasWorkArea = workArea != nullptr;
}

HOSTWARP_FUNCTION(cufftXtSetWorkAreaPolicy, cufftHandle handle, cufftXtWorkAreaPolicy policy,
                  size_t* /*workBytes*/) {
  madePlan(handle);
  require(policy != CUFFT_WORKAREA_USER && policy != CUFFT_WORKAREA_PERFORMANCE,
          CUFFT_INVALID_PLAN);
}

HOSTWARP_FUNCTION(cufftSetPlanPropertyInt64, cufftHandle handle, cufftProperty property,
                  long long value) {
  const auto plan = Plans::get(handle);
  require(!plan->transform, CUFFT_NOT_SUPPORTED);
  propertyOf(*plan, property) = value != 0;
}

HOSTWARP_FUNCTION(cufftGetPlanPropertyInt64, cufftHandle handle, cufftProperty property,
                  long long* value) {
  onHost(value) = propertyOf(*Plans::get(handle), property);
}

HOSTWARP_FUNCTION(cufftResetPlanProperty, cufftHandle handle, cufftProperty property) {
  body::cufftSetPlanPropertyInt64(handle, property, 0);
}

HOSTWARP_DEFINE(cufftXtExec, execute);
HOSTWARP_DEFINE(cufftExecC2C, execute);
HOSTWARP_DEFINE(cufftExecZ2Z, execute);
HOSTWARP_DEFINE(cufftExecR2C, executeReal<CUFFT_FORWARD>);
HOSTWARP_DEFINE(cufftExecD2Z, executeReal<CUFFT_FORWARD>);
HOSTWARP_DEFINE(cufftExecC2R, executeReal<CUFFT_INVERSE>);
HOSTWARP_DEFINE(cufftExecZ2D, executeReal<CUFFT_INVERSE>);

}  // namespace cufft
}  // namespace hostwarp::libraries
