// A pass: one-dimensional transforms of all the lines along one axis of an array. pocketfft does
// them, with a line in each lane of its vectors.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace hostwarp::libraries::cufft {

// The complex side of a real transform has only the first length / 2 + 1 elements.
enum class TransformKind { Complex, RealToComplex, ComplexToReal };

template <class Real>
struct LinePlan;
template <class Real>
std::shared_ptr<const LinePlan<Real>> planLines(int64_t length, bool isReal);

// exp(-2 pi i row column / length), as pairs of reals, row by row.
template <class Real>
std::vector<Real> twiddleFactors(int64_t length, int64_t rows, int64_t columns);

// Lines are numbered by four indices, the last of which changes fastest.
using LineIndices = std::array<int64_t, 4>;

// Distances count reals, even in complex data.
template <class Real>
struct Lines {
  Real* data = nullptr;
  int64_t step = 0;  // From one element of a line to the next.
  LineIndices strides = {};
};

template <class Real>
struct LinePass {
  const LinePlan<Real>* plan;
  TransformKind kind;
  bool isForward;
  int64_t length;
  LineIndices counts;
  Lines<const Real> from;
  Lines<Real> to;
  Lines<const Real> twiddles;  // If any, the results are multiplied by these, or their conjugates.
};

// Transforms lines [first, last), kLanes at a time. Every width gives the same bits. There is one
// for scalars, one for 32-byte vectors, and one for 64-byte vectors.
template <class Real, int kLanes>
void transformLines(const LinePass<Real>& pass, int64_t first, int64_t last);

}  // namespace hostwarp::libraries::cufft
