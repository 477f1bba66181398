// A seeded generator. cuRAND's pseudorandom ones have a state for each of many GPU threads, which
// take turns to fill the output. We call those threads lanes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

#include "libraries/call.h"
#include "libraries/curand/formulas.h"

namespace hostwarp::libraries::curand {

// Words are made, and turned into numbers, this many turns at a time.
constexpr int kChunkTurns = 256;
// In one turn, which is Philox's with doubles.
constexpr int kMostValues = 4, kMostWords = 8;
// Fewer values are not worth another worker.
constexpr int64_t kTileValues = 16384;

struct Distribution {
  Formula formula;
  size_t valueBytes;
  // If set, it makes the results from the formula's values.
  std::function<void(const void* from, void* to, int64_t count)> finish;

  // Takes at most a chunk.
  void convert(const uint32_t* words, std::byte* output, int64_t count) const;
};

struct Seeding {
  uint64_t seed = 0, offset = 0;
  int lanes = 0;  // For Sobol's generators, the dimensions.
  bool seedsEachLane = false;
};

// As on the GPU, the lanes' states change when the work runs, but the position when it is
// submitted. So each launch of a graph gives new numbers.
class Engine {
 public:
  virtual ~Engine() = default;
  // The position is the offset, plus the steps of all earlier calls.
  virtual void generate(Run& run, uint64_t position, const Distribution& distribution,
                        std::byte* output, int64_t count) = 0;
};

// Its position counts turns.
class InterleavedEngine : public Engine {
 public:
  explicit InterleavedEngine(int lanes) : lanes_(lanes) {}

  void generate(Run& run, uint64_t position, const Distribution& distribution, std::byte* output,
                int64_t count) override;

 protected:
  void takeTurns(Run& run, uint64_t firstTurn, int64_t turns, int valuesPerTurn,
                 const Distribution& distribution, std::byte* output);
  // Gives each of some lanes, all in one chunk, its turn. A lane's words lie together.
  virtual void draw(int firstLane, int laneCount, int wordsPerTurn, uint32_t* words) = 0;

  const int lanes_;
};

std::shared_ptr<Engine> seedXorwow(Run& run, const Seeding& seeding);
std::shared_ptr<Engine> seedMrg32k3a(Run& run, const Seeding& seeding);
std::shared_ptr<Engine> seedPhilox(Run& run, const Seeding& seeding);
std::shared_ptr<Engine> seedMtgp32(Run& run, const Seeding& seeding);
template <class Word>
std::shared_ptr<Engine> seedSobol(Run& run, const Seeding& seeding);

}  // namespace hostwarp::libraries::curand
