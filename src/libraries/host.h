// What a library's function can ask of the runtime, on the thread that called it.
#pragma once

#include <cuda_runtime_api.h>

#include "libraries/status.h"

namespace hostwarp::libraries {

// Starts CUDA as a runtime call would, and returns the current device.
int useDevice();

// 12 or 13: the CUDA release whose soname the program called.
int cudaMajorVersion();

// Whether it points to memory that only a device can touch. Pinned and managed memory is not such.
bool isDeviceOnly(const void* pointer);

// For an argument that the host reads or writes. Fails if it is null or points to device memory.
void requireOnHost(const void* pointer);
template <class T>
T& onHost(T* pointer) {
  requireOnHost(pointer);
  return *pointer;
}

namespace detail {

int callExport(const char* name, int (*call)(void (*function)(), void* state), void* state);

template <class Result, class... Parameters>
auto exportedFunction(const char* name, Result (* /*signature*/)(Parameters...)) {
  return [name](Parameters... arguments) {
    auto call = [&](void (*function)()) {
      return reinterpret_cast<int (*)(Parameters...)>(function)(arguments...);
    };
    const auto erased = [](void (*function)(), void* state) {
      return (*static_cast<decltype(call)*>(state))(function);
    };
    return static_cast<Result>(callExport(name, erased, &call));
  };
}

}  // namespace detail
}  // namespace hostwarp::libraries

// A function of the runtime API, or of another library that is loaded. It leaves the program's last
// error alone:
//   cudaError_t error = HOSTWARP_RUNTIME(cudaMemsetAsync)(pointer, 0, bytes, stream);
#define HOSTWARP_RUNTIME(name) \
  ::hostwarp::libraries::detail::exportedFunction(#name, decltype(+::name){})
