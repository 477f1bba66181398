// How a plan for several devices spreads an array over them.
#pragma once

#include <cufftXt.h>

#include <vector>

#include "libraries/cufft/problem.h"

namespace hostwarp::libraries::cufft {

// The whole array is a matrix of bytes in natural order. A slab is some of its columns, which one
// device holds packed.
struct Slab {
  int device;  // An index among the plan's.
  size_t deviceOffset, firstColumn, columns;
};

struct SlabDistribution {
  size_t rows = 1, columns = 0;
  std::vector<Slab> slabs;

  SlabDistribution(const FftProblem& problem, int devices, int format);
  size_t bytesOn(int device) const;
};

// Whether the problem is one transform of one dimension.
bool isOneLine(const FftProblem& problem);
cufftXt1dFactors factorsOf(int64_t length, int devices);

// For each device. Fails if so many cannot share the problem.
size_t sharedWorkBytes(const FftProblem& problem, int devices);

}  // namespace hostwarp::libraries::cufft
