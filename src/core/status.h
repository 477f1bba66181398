// How the core fails: with a CUDA error code, and a message where the code alone would puzzle.
#pragma once

#include <cuda.h>
#include <driver_types.h>

#include <exception>
#include <string>
#include <string_view>

namespace hostwarp::core {

// The two APIs give an error the same number; the runtime has some more.
class Status {
 public:
  constexpr Status() = default;
  constexpr Status(CUresult code) : code_(code) {}
  constexpr Status(cudaError_t code) : code_(code) {}

  constexpr int code() const { return code_; }
  constexpr bool ok() const { return code_ == CUDA_SUCCESS; }
  friend constexpr bool operator==(Status, Status) = default;

 private:
  int code_ = CUDA_SUCCESS;
};

class Error : public std::exception {
 public:
  explicit Error(Status status) : status_(status) {}

  Status status() const { return status_; }
  const char* what() const noexcept override { return "CUDA error"; }

 private:
  Status status_;
};

// Writes one line of ours to standard error.
void report(std::string_view message);
void reportOnce(const std::string& message);

[[noreturn]] void fail(Status status);
// The message is reported the first time only: programs retry, and launch in loops.
[[noreturn]] void fail(Status status, const std::string& message);

// Callers may pass any number as an enum, and a negative one would compare as less.
template <class Enum>
constexpr bool isAtMost(Enum value, Enum last) {
  return static_cast<unsigned>(value) <= static_cast<unsigned>(last);
}

inline void require(bool condition, Status status = CUDA_ERROR_INVALID_VALUE) {
  if (!condition) fail(status);
}

}  // namespace hostwarp::core
