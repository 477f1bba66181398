// What a curandGenerator_t stands for: options, and an engine that is seeded from them when needed.
#pragma once

#include <curand.h>

#include "libraries/curand/engine.h"

namespace hostwarp::libraries::curand {

struct Kind;

class Generator {
 public:
  Generator(curandRngType_t type, bool isOnHost);

  const Formulas& formulas() const;

  void setStream(cudaStream_t stream) { stream_ = stream; }
  void setSeed(uint64_t seed);
  void setOffset(uint64_t offset);
  void setOrdering(curandOrdering_t ordering);
  void setDimensions(unsigned dimensions);

  void seedEngine();
  void generate(Distribution distribution, void* output, size_t count);

 private:
  template <class Option>
  void change(Option& option, Option value);
  int lanes() const;
  void advance(uint64_t steps);

  const Kind& kind_;
  const bool isOnHost_;
  cudaStream_t stream_ = nullptr;
  curandOrdering_t ordering_;
  unsigned dimensions_ = 1;
  // Calls move the offset on, so a new seed starts from there, and not from the beginning.
  uint64_t seed_ = 0, offset_ = 0;

  std::shared_ptr<Engine> engine_;  // Null when an option has changed.
  uint64_t position_ = 0;
};

}  // namespace hostwarp::libraries::curand
