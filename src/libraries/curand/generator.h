// What a curandGenerator_t stands for: options, and an engine that is seeded from them when needed.
#pragma once

#include <curand.h>

#include "libraries/curand/engine.h"

namespace hostwarp::libraries::curand {

struct GeneratorType;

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
  void generate(const Distribution& distribution, void* output, size_t count);

 private:
  struct Source {
    std::shared_ptr<Engine> engine;
    uint64_t position = 0;
    int lanes = 1;

    uint64_t leftInRound() const { return (lanes - position % lanes) % lanes; }
  };

  void draw(const Source& source, const Distribution& distribution, void* output,
            size_t count) const;
  template <class Option>
  void change(Option& option, Option value);
  int lanes() const;
  size_t valuesAtOnce(const Distribution& distribution) const;
  void advance(uint64_t steps);

  const GeneratorType& kind_;
  const bool isOnHost_;
  cudaStream_t stream_ = nullptr;
  curandOrdering_t ordering_;
  unsigned dimensions_ = 1;
  // Calls move the offset on, so a new seed starts from there, and not from the beginning.
  uint64_t seed_ = 0, offset_ = 0;

  bool needsSeeding_ = true;
  Source source_;
  // On the device, MTGP32 makes a whole round at once. What is left of it outlives a new seeding.
  Source leftOver_;
};

}  // namespace hostwarp::libraries::curand
