// XORWOW, MRG32k3a and Philox. Each word of the lanes' states has an array of its own, so that
// neighbouring lanes step as one vector.
#include <algorithm>
#include <cstring>
#include <vector>

#include "cpu/vector_units.h"
#include "libraries/curand/device_api.h"
#include "libraries/curand/engine.h"

namespace hostwarp::libraries::curand {
namespace {

// A generator whose state is its first six words, and whose lanes are its subsequences.
template <class State>
class SixWordEngine final : public InterleavedEngine {
 public:
  SixWordEngine(Run& run, const Seeding& seeding)
      : InterleavedEngine(seeding.lanes),
        chunks_(std::make_unique_for_overwrite<Chunk[]>(lanes_ / kChunkTurns)) {
    const int tiles = std::min<int>(run.workers(), lanes_ / kChunkTurns);
    run.forEach(tiles, [&](int64_t tile) {
      seedLanes(seeding, lanes_ * tile / tiles, lanes_ * (tile + 1) / tiles);
    });
  }

 private:
  static constexpr bool kIsXorwow = std::is_same_v<State, curandStateXORWOW>;

  struct alignas(64) Chunk {
    uint32_t words[6][kChunkTurns];

    static unsigned& word(State& state, int i) {
      if constexpr (kIsXorwow) {
        return i == 0 ? state.d : state.v[i - 1];
      } else {
        return i < 3 ? state.s1[i] : state.s2[i - 3];
      }
    }
    State load(int lane) const {
      State state;
#pragma GCC unroll 6
      for (int i = 0; i < 6; ++i) word(state, i) = words[i][lane];
      return state;
    }
    void store(int lane, State state) {
#pragma GCC unroll 6
      for (int i = 0; i < 6; ++i) words[i][lane] = word(state, i);
    }
  };

  // The words from which a lane last made two normal numbers, and which of them it has given.
  struct Pair {
    uint32_t words[2] = {}, half = 1;
  };

  void draw(int firstLane, int laneCount, int wordsPerTurn, uint32_t* words) override {
    if (wordsPerTurn == kWordsOfHalfAPair) return drawHalves(firstLane, laneCount, words);
    const auto step = wordsPerTurn == 1 ? steps<1> : wordsPerTurn == 2 ? steps<2> : steps<4>;
    step(chunks_[firstLane / kChunkTurns], firstLane % kChunkTurns, laneCount, words);
  }

  void drawHalves(int firstLane, int laneCount, uint32_t* words) {
    for (int lane = firstLane; lane < firstLane + laneCount; ++lane) {
      pairs_[lane].half ^= 1;
      if (pairs_[lane].half == 0) draw(lane, 1, 2, pairs_[lane].words);
    }
    std::memcpy(words, &pairs_[firstLane], laneCount * sizeof(Pair));
  }

  static uint32_t next(State& state) {
    if constexpr (kIsXorwow) {
      return ::curand(&state);
    } else {
      return __hostwarp::mrg::next(&state);
    }
  }

  template <int kWords>
  static void steps(Chunk& chunk, int first, int count, uint32_t* words) {
    cpu::withWideVectors([=, chunk = &chunk] {
      for (int64_t i = 0; i < count; ++i) {
        State state = chunk->load(first + i);
#pragma GCC unroll 4
        for (int j = 0; j < kWords; ++j) words[i * kWords + j] = next(state);
        chunk->store(first + i, state);
      }
    });
  }

  void seedLanes(const Seeding& seeding, int first, int last) {
    constexpr uint64_t kSeedSpacing = 3133713;
    const uint64_t rounds = seeding.offset / lanes_;
    State start;
    for (int lane = first; lane < last; ++lane) {
      if (seeding.seedsEachLane) {
        curand_init(seeding.seed + lane * kSeedSpacing, 0, rounds, &start);
      } else if (lane == first) {
        curand_init(seeding.seed, lane, rounds, &start);
      } else if constexpr (kIsXorwow) {
        skipahead_sequence(1, &start);
      } else {
        skipahead_subsequence(1, &start);
      }
      State state = start;
      if (uint64_t(lane) < seeding.offset % lanes_) next(state);
      chunks_[lane / kChunkTurns].store(lane % kChunkTurns, state);
    }
  }

  const std::unique_ptr<Chunk[]> chunks_;
  std::vector<Pair> pairs_ = std::vector<Pair>(lanes_);
};

// A turn gives four values, and the position counts values. A lane moves on only when the last of
// the four is taken.
class PhiloxEngine final : public InterleavedEngine {
 public:
  explicit PhiloxEngine(const Seeding& seeding)
      : InterleavedEngine(seeding.lanes),
        key_{unsigned(seeding.seed), unsigned(seeding.seed >> 32)},
        counters_(lanes_, seeding.offset / 4 / lanes_) {
    for (uint64_t lane = 0; lane < seeding.offset / 4 % lanes_; ++lane) ++counters_[lane];
  }

  void generate(Run& run, uint64_t position, const Distribution& distribution, std::byte* output,
                int64_t count) override {
    while (count > 0) {
      const bool isWhole = position % 4 == 0 && count >= 4;
      const int64_t taken = isWhole ? count / 4 * 4 : std::min<int64_t>(count, 4 - position % 4);
      if (isWhole) {
        takeTurns(run, position / 4, taken / 4, 4, distribution, output);
      } else {
        takePartOfTurn(run, position, taken, distribution, output);
      }
      position += taken, count -= taken, output += taken * distribution.valueBytes;
    }
  }

 private:
  void takePartOfTurn(Run& run, uint64_t position, int64_t count, const Distribution& distribution,
                      std::byte* output) {
    uint64_t& counter = counters_[position / 4 % lanes_];
    const uint64_t before = counter, skipped = position % 4;
    alignas(double) std::byte values[4 * sizeof(double)];
    takeTurns(run, position / 4, 1, 4, distribution, values);
    std::memcpy(output, values + skipped * distribution.valueBytes,
                count * distribution.valueBytes);
    if (skipped + count < 4) counter = before;
  }

  void draw(int firstLane, int laneCount, int wordsPerTurn, uint32_t* words) override {
    const auto step = wordsPerTurn == 4 ? steps<4> : steps<8>;
    step(key_, &counters_[firstLane], firstLane, laneCount, words);
  }

  // The words are interleaved in a loop of their own, or clang would not vectorise the rounds.
  template <int kWords>
  static void steps(uint2 key, uint64_t* counters, unsigned firstLane, int count, uint32_t* words) {
    cpu::withWideVectors([=] {
      uint32_t planes[kWords][kChunkTurns];
      for (int first = 0; first < kWords; first += 4) {
        for (int64_t i = 0; i < count; ++i) {
          const uint64_t counter = counters[i]++;
          const uint4 block = curand_Philox4x32_10(
              {unsigned(counter), unsigned(counter >> 32), firstLane + unsigned(i), 0}, key);
          planes[first][i] = block.x, planes[first + 1][i] = block.y;
          planes[first + 2][i] = block.z, planes[first + 3][i] = block.w;
        }
      }
      for (int64_t i = 0; i < count; ++i) {
#pragma GCC unroll 8
        for (int j = 0; j < kWords; ++j) words[i * kWords + j] = planes[j][i];
      }
    });
  }

  const uint2 key_;
  std::vector<uint64_t> counters_;
};

}  // namespace

std::shared_ptr<Engine> seedXorwow(Run& run, const Seeding& seeding) {
  return std::make_shared<SixWordEngine<curandStateXORWOW>>(run, seeding);
}

std::shared_ptr<Engine> seedMrg32k3a(Run& run, const Seeding& seeding) {
  return std::make_shared<SixWordEngine<curandStateMRG32k3a>>(run, seeding);
}

std::shared_ptr<Engine> seedPhilox(Run& /*run*/, const Seeding& seeding) {
  return std::make_shared<PhiloxEngine>(seeding);
}

}  // namespace hostwarp::libraries::curand
