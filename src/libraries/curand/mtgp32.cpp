// The Mersenne Twister for Graphic Processors (Saito and Matsumoto, "Variants of Mersenne Twister
// suitable for graphic processors", 2013). A chunk of lanes is a block of 256 threads on the GPU.
// It has one sequence, with parameters of its own.
#include <algorithm>
#include <vector>

#include "cpu/vector_units.h"
#include "libraries/curand/engine.h"

namespace hostwarp::libraries::curand {
namespace {

constexpr int kStateWords = 351;
constexpr uint32_t kOldestWordMask = 0xfff80000;

// Four rows over GF(2).
struct BitMatrix {
  uint32_t rows[4];

  uint32_t timesLowBits(uint32_t word) const {
    uint32_t sum = 0;
    for (int i = 0; i < 4; ++i) sum ^= word >> i & 1 ? rows[i] : 0;
    return sum;
  }
};

struct Parameters {
  int middle, leftShift, rightShift;
  BitMatrix recursion, tempering;
};

#pragma GCC diagnostic ignored "-Wmissing-braces"
constexpr Parameters kParameters[] = {
#include "libraries/curand/mtgp32_parameters.def"
};

class TwisterSequence {
 public:
  TwisterSequence(const Parameters& parameters, uint32_t seed) : parameters_(parameters) {
    const uint32_t hidden = parameters.recursion.rows[2] ^ parameters.recursion.rows[3] << 16;
    const uint32_t folded = hidden + (hidden >> 16);
    std::ranges::fill(state_, ((folded + (folded >> 8)) & 0xff) * 0x01010101);
    state_[0] = seed;
    state_[1] = hidden;
    for (uint32_t i = 1; i < kStateWords; ++i)
      state_[i] ^= 1812433253 * (state_[i - 1] ^ state_[i - 1] >> 30) + i;
  }

  // As on the GPU, the first thread's turn makes the words of all.
  void draw(int firstThread, int count, uint32_t* words) {
    if (firstThread == 0) step();
    std::copy_n(words_ + firstThread, count, words);
  }

 private:
  // The parameters let a whole chunk be made from the old state.
  void step() {
    uint32_t added[kChunkTurns];
    cpu::withWideVectors([p = parameters_, old = state_, added = +added, words = words_] {
      for (int64_t i = 0; i < kChunkTurns; ++i) {
        uint32_t word = (old[i] & kOldestWordMask) ^ old[i + 1];
        word ^= word << p.leftShift ^ old[i + p.middle] >> p.rightShift;
        word ^= p.recursion.timesLowBits(word);
        const uint32_t helper = old[i + p.middle - 1] ^ old[i + p.middle - 1] >> 16;
        added[i] = word;
        words[i] = word ^ p.tempering.timesLowBits(helper ^ helper >> 8);
      }
    });
    std::copy_n(added, kChunkTurns, std::shift_left(state_, state_ + kStateWords, kChunkTurns));
  }

  Parameters parameters_;
  uint32_t state_[kStateWords], words_[kChunkTurns] = {};
};

class Mtgp32Engine final : public InterleavedEngine {
 public:
  explicit Mtgp32Engine(const Seeding& seeding) : InterleavedEngine(seeding.lanes) {
    const uint32_t seed = seeding.seed ^ seeding.seed >> 32;
    sequences_.reserve(lanes_ / kChunkTurns);
    for (int i = 0; i < lanes_ / kChunkTurns; ++i)
      sequences_.emplace_back(kParameters[i], seed + i + 1);
  }

 private:
  void draw(int firstLane, int laneCount, int /*wordsPerTurn*/, uint32_t* words) override {
    sequences_[firstLane / kChunkTurns].draw(firstLane % kChunkTurns, laneCount, words);
  }

  std::vector<TwisterSequence> sequences_;
};

}  // namespace

std::shared_ptr<Engine> seedMtgp32(Run& /*run*/, const Seeding& seeding) {
  return std::make_shared<Mtgp32Engine>(seeding);
}

}  // namespace hostwarp::libraries::curand
