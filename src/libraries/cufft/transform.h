// Does what an FftProblem asks, axis by axis.
#pragma once

#include "libraries/call.h"
#include "libraries/cufft/problem.h"

namespace hostwarp::libraries::cufft {

class Transform {
 public:
  static std::shared_ptr<const Transform> of(const FftProblem& problem);
  virtual ~Transform() = default;

  const FftProblem& problem() const { return problem_; }
  // As on the GPU, a transform to real numbers works in its input, unless it has only one axis.
  bool overwritesInput() const;

  // On memory that the CPU can use.
  virtual void run(Run& run, void* input, void* output, bool isForward) const = 0;
  // On device memory.
  void runOnDevice(Run& run, void* input, void* output, bool isForward) const;

 protected:
  explicit Transform(const FftProblem& problem) : problem_(problem) {}

 private:
  const FftProblem problem_;
};

}  // namespace hostwarp::libraries::cufft
