// How NCCL fails. Each failure has a text, which is printed and which ncclGetLastError() returns.
#pragma once

#include <fmt/core.h>
#include <nccl.h>

#include <string>
#include <utility>

#include "libraries/runtime.h"

namespace hostwarp::libraries::nccl {

struct Failure {
  ncclResult_t status;
  std::string text;
};

Failure failureOf(const std::exception& exception);
void setLastError(const std::string& text);
// For a failure that no call is there to return.
void report(const Failure& failure);

[[noreturn]] void raise(const Failure& failure);

template <class... Values>
[[noreturn]] void refuse(ncclResult_t status, fmt::format_string<Values...> text,
                         Values&&... values) {
  raise({status, fmt::format(text, std::forward<Values>(values)...)});
}

// Fails with the cause that errno holds.
void requireOfSystem(bool hasSucceeded, const char* action);
void requireCuda(cudaError_t error);

// An argument that the host reads or writes.
template <class T>
T& argument(T* pointer, const char* name) {
  if (!pointer) refuse(ncclInvalidArgument, "the argument for {} is null", name);
  return *pointer;
}

}  // namespace hostwarp::libraries::nccl
