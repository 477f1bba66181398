// A scenario is a correct program that has one bug if `faulty` is set:
//
//     ./program NAME [faulty]
//
// Its report must be of the given kind, and name each line that is marked "// <- NAME".
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>

inline std::map<std::string, void (*)(bool)> scenarios;

#define SCENARIO(name, kind)                               \
  void run_##name(bool faulty);                            \
  const bool has_##name = (scenarios[#name] = run_##name); \
  void run_##name([[maybe_unused]] bool faulty)

template <class T = int>
T* undefined(size_t count) {
  T* pointer = nullptr;
  cudaMalloc(&pointer, count * sizeof(T));
  return pointer;
}

template <class T = int>
T* zeros(size_t count) {
  T* pointer = undefined<T>(count);
  cudaMemset(pointer, 0, count * sizeof(T));
  cudaDeviceSynchronize();
  return pointer;
}

inline cudaStream_t newStream(unsigned flags = cudaStreamNonBlocking) {
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, flags);
  return stream;
}

// Ends the stream's capture, and runs it there.
inline cudaGraphExec_t launchCapture(cudaStream_t stream) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&executable, graph);
  cudaGraphLaunch(executable, stream);
  return executable;
}

int main(int argc, char** argv) {
  scenarios.at(argv[1])(argc > 2);
  const cudaError_t status = cudaDeviceSynchronize();
  // A faulty scenario may be one that leaves its error unread.
  std::puts(cudaGetErrorName(status || argc > 2 ? status : cudaGetLastError()));
}
