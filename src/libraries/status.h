// How a replacement library fails: by throwing one of its own status codes.
#pragma once

#include <exception>
#include <string>

namespace hostwarp::libraries {

// A cublasStatus_t, a cufftResult and so on. In each of them 0 is success.
using LibraryStatus = int;

// What a library answers when the failure is not one that its own code has found.
struct Statuses {
  LibraryStatus notSupported;     // The function has no definition.
  LibraryStatus notInitialized;   // There is no device, or CUDA cannot be used in this process.
  LibraryStatus outOfMemory;      // std::bad_alloc.
  LibraryStatus invalidValue;     // A pointer for the host is null, or points to device memory.
  LibraryStatus executionFailed;  // The device has faulted, or the stream cannot take the work.
  LibraryStatus internalError;    // Any other exception.
};

// Each library defines this once.
extern const Statuses kStatuses;

class LibraryError : public std::exception {
 public:
  explicit LibraryError(LibraryStatus status) : status_(status) {}

  LibraryStatus status() const { return status_; }
  const char* what() const noexcept override { return "library error"; }

 private:
  LibraryStatus status_;
};

[[noreturn]] void fail(LibraryStatus status);
// For what NVIDIA's library can do and ours cannot. Prints "FUNCTION: message", the first time.
[[noreturn]] void fail(LibraryStatus status, const std::string& message);

inline void require(bool condition, LibraryStatus status = kStatuses.invalidValue) {
  if (!condition) fail(status);
}

}  // namespace hostwarp::libraries
