#include "libraries/nccl/errors.h"

#include <array>
#include <cerrno>
#include <mutex>
#include <system_error>

#include "core/immortal.h"
#include "libraries/entry.h"
#include "libraries/host.h"

namespace hostwarp::libraries {

const Statuses kStatuses = {.notSupported = ncclInvalidUsage,
                            .notInitialized = ncclUnhandledCudaError,
                            .outOfMemory = ncclSystemError,
                            .invalidValue = ncclInvalidArgument,
                            .executionFailed = ncclUnhandledCudaError,
                            .internalError = ncclInternalError};

namespace nccl {
namespace {

// Programs keep the pointer to its text, so that never moves.
struct LastError {
  std::mutex mutex;
  char text[4096] = "";
};

}  // namespace

Failure failureOf(const std::exception& exception) {
  const auto* error = dynamic_cast<const LibraryError*>(&exception);
  if (!error) return {ncclSystemError, exception.what()};
  const bool isExplained = dynamic_cast<const ExplainedLibraryError*>(error) != nullptr;
  return {static_cast<ncclResult_t>(error->status()),
          isExplained ? error->what() : "a device has faulted, or a call of CUDA has failed"};
}

void setLastError(const std::string& text) {
  auto& last = core::immortal<LastError>();
  const std::lock_guard lock(last.mutex);
  last.text[text.copy(last.text, sizeof last.text - 1)] = '\0';
}

void report(const Failure& failure) {
  setLastError(failure.text);
  runtime().reportOnce(("NCCL: " + failure.text).c_str());
}

void raise(const Failure& failure) {
  setLastError(failure.text);
  fail(failure.status, failure.text);
}

void requireOfSystem(bool hasSucceeded, const char* action) {
  if (!hasSucceeded)
    refuse(ncclSystemError, "cannot {}: {}", action, std::system_category().message(errno));
}

void requireCuda(cudaError_t error) {
  if (error != cudaSuccess)
    refuse(ncclUnhandledCudaError, "CUDA failed with error {}", static_cast<int>(error));
}

HOSTWARP_FUNCTION(ncclGetVersion, int* version) { argument(version, "the version") = 22809; }

HOSTWARP_FUNCTION_RETURNING(const char*, ncclGetLastError, ncclComm_t) {
  return core::immortal<LastError>().text;
}

HOSTWARP_FUNCTION_RETURNING(const char*, ncclGetErrorString, ncclResult_t status) {
  constexpr std::array kTexts = {"no error",
                                 "unhandled cuda error (run with NCCL_DEBUG=INFO for details)",
                                 "unhandled system error (run with NCCL_DEBUG=INFO for details)",
                                 "internal error - please report this issue to the NCCL developers",
                                 "invalid argument (run with NCCL_DEBUG=WARN for details)",
                                 "invalid usage (run with NCCL_DEBUG=WARN for details)",
                                 "remote process exited or there was a network error",
                                 "NCCL operation in progress"};
  return static_cast<size_t>(status) < kTexts.size() ? kTexts[status] : "unknown result code";
}

}  // namespace nccl
}  // namespace hostwarp::libraries
