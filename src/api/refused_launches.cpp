#include "api/refused_launches.h"

#include <algorithm>
#include <array>

#include "api/current.h"
#include "api/registration.h"
#include "check/checker.h"
#include "core/contexts/context.h"
#include "core/error_texts.h"
#include "core/memory/checking.h"
#include "image/description.h"

namespace hostwarp::api {
namespace {

// What we answer when we have no code for a kernel, or cannot compile it.
constexpr std::array<core::Status, 4> kErrorsOfOurs = {
    CUDA_ERROR_NO_BINARY_FOR_GPU, CUDA_ERROR_INVALID_PTX, CUDA_ERROR_UNSUPPORTED_PTX_VERSION,
    CUDA_ERROR_INVALID_IMAGE};

constinit std::atomic<bool> hasRefusedSilently = false;

std::string nameOf(const void* kernel) {
  if (const auto bound = core::Function::find(static_cast<CUfunction>(const_cast<void*>(kernel))))
    return bound->readableName();
  const std::shared_ptr<core::LibraryKernel> registered = findKernel(kernel);
  return registered ? image::demangled(registered->name()) : "an unknown kernel";
}

}  // namespace

void noteRefusedLaunch(const void* kernel, core::Status status, bool hasResult) {
  if (isForkedChild() || !core::checker()) return;
  // After a fault every call fails, so the program has many ways to notice.
  if (!contextStack().empty() && !contextStack().back()->fault().ok()) return;
  check::RefusedLaunches& launches = core::checker()->refusedLaunches;
  const char* error = core::describeRuntimeError(status.code()).name;
  if (std::ranges::count(kErrorsOfOurs, status)) {
    launches.onNotRun(nameOf(kernel), error);
  } else if (!hasResult) {
    hasRefusedSilently = true;
    launches.onSilentRefusal(nameOf(kernel), error);
  }
}

void noteLastErrorRead() {
  if (hasRefusedSilently) core::checker()->refusedLaunches.onLastErrorRead();
}

}  // namespace hostwarp::api
