// Shared by the cases of NCCL, which all have a single rank.
#pragma once

#include <nccl.h>

#include "api_check.h"

inline std::string as_text(ncclResult_t status) { return std::to_string(static_cast<int>(status)); }

inline ncclComm_t new_communicator() {
  ncclComm_t communicator;
  MUST(ncclCommInitAll(&communicator, 1, nullptr));
  return communicator;
}

template <class T>
T* uploaded(const std::vector<T>& values) {
  T* pointer;
  MUST(cudaMalloc(&pointer, values.size() * sizeof(T)));
  MUST(cudaMemcpy(pointer, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  return pointer;
}

template <class T>
std::vector<T> downloaded(const T* pointer, size_t count) {
  std::vector<T> values(count);
  MUST(cudaDeviceSynchronize());
  MUST(cudaMemcpy(values.data(), pointer, count * sizeof(T), cudaMemcpyDeviceToHost));
  return values;
}
