// How a replacement library fails: by throwing one of its own status codes.
#pragma once

#include <exception>
#include <string>

namespace hostwarp::libraries {

// A cublasStatus_t, a cufftResult and so on. In each of them 0 is success.
using Status = int;

// What a library answers when the failure is not one that its own code has found.
struct Statuses {
  Status notSupported;     // The function has no definition.
  Status notInitialized;   // There is no device, or CUDA cannot be used in this process.
  Status outOfMemory;      // std::bad_alloc.
  Status invalidValue;     // A pointer for the host is null, or points to device memory.
  Status executionFailed;  // The device has faulted, or the stream cannot take the work.
  Status internalError;    // Any other exception.
};

// Each library defines this once.
extern const Statuses kStatuses;

class Error : public std::exception {
 public:
  explicit Error(Status status) : status_(status) {}

  Status status() const { return status_; }
  const char* what() const noexcept override { return "library error"; }

 private:
  Status status_;
};

[[noreturn]] void fail(Status status);
// For what NVIDIA's library can do and ours cannot. Prints "FUNCTION: message", the first time.
[[noreturn]] void fail(Status status, const std::string& message);

inline void require(bool condition, Status status = kStatuses.invalidValue) {
  if (!condition) fail(status);
}

}  // namespace hostwarp::libraries
