// Transforms an array along one axis, in tiles.
#pragma once

#include "libraries/call.h"
#include "libraries/cufft/lines.h"

namespace hostwarp::libraries::cufft {

// Fewer elements are not worth another worker.
constexpr int64_t kTileElements = 8192;
// With fewer large tiles, some workers would wait for others.
constexpr int64_t kTilesPerWorker = 4;

template <class Real>
class Axis {
 public:
  // The method depends on these alone, so results do not depend on the CPU or the workers.
  Axis(TransformKind kind, int64_t length, int64_t lineCount, bool isInnermost);

  // The last of the counts is 1. Each line may be its own destination.
  void transform(Run& run, bool isForward, LineIndices counts, Lines<const Real> from,
                 Lines<Real> to) const;

 private:
  bool isSplit() const { return columns_ != 1; }
  void transformSplit(Run& run, bool isForward, LineIndices counts, Lines<const Real> from,
                      Lines<Real> to) const;

  const TransformKind kind_;
  // A line that is too long for the cache, or has too few others to fill vectors, is taken as a
  // matrix. Its columns are transformed, multiplied by twiddle factors, and then its rows are.
  const int64_t columns_, rows_;
  const int64_t spectrumRows_;
  std::shared_ptr<const LinePlan<Real>> columnPlan_, rowPlan_;
  std::vector<Real> twiddles_;
};

}  // namespace hostwarp::libraries::cufft
