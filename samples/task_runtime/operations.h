// What tasks compute. Each operation gives one element of a slice, on either kind of worker.
#pragma once

#include <cuda_runtime.h>

constexpr int kSliceLength = 1024;
constexpr int kMaxInputs = 2;

struct Arguments {
  const int* inputs[kMaxInputs];
  int first;     // Where the slice starts in the whole array.
  int run;       // For sorting: the length of the runs that are being built,
  int distance;  // and how far apart the compared elements are.
};

inline __host__ __device__ int twiceAt(const Arguments& arguments, int i) {
  return 2 * arguments.inputs[0][i];
}

// One step of a bitonic sort. The second input is the slice that holds the elements' partners.
inline __host__ __device__ int bitonicStepAt(const Arguments& arguments, int i) {
  const int index = arguments.first + i;
  const int own = arguments.inputs[0][i];
  const int partner = arguments.inputs[1][(index ^ arguments.distance) % kSliceLength];
  const bool ascending = (index & arguments.run) == 0, isLower = (index & arguments.distance) == 0;
  return (own < partner) == (ascending == isLower) ? own : partner;
}
