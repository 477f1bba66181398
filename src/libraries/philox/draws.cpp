// The numbers that a kernel's threads draw from cuRAND's Philox, each from its own subsequence.
// src/python/hostwarp/philox.py calls this, to compute a framework's random operators on the host.
#include <algorithm>
#include <array>
#include <cstdint>

#include "cpu/vector_units.h"
#include "libraries/curand/device_api.h"

// It builds on what device_api.h has set up.
#include <hostwarp/random/poisson.h>

namespace hostwarp::libraries::philox {

// The threads go through the output in a grid-stride loop. In each round a thread fills `width`
// neighbouring elements: with its next value if that is 1, and otherwise from new blocks of words.
struct ThreadLayout {
  uint64_t seed, offset;  // The offset counts words, and is a multiple of 4.
  int64_t firstThread, threads, width, elements;
};

namespace {

using __hostwarp::boxMuller, __hostwarp::unitDouble, __hostwarp::unitFloat;
using State = curandStatePhilox4_32_10_t;

constexpr int64_t kChunkThreads = 256;

// One block of words for each thread of a chunk, or the values made from it.
template <class Value, int kCount>
using Planes = std::array<std::array<Value, kChunkThreads>, kCount>;

// With `isOneThread` they are the first thread's next blocks instead.
[[gnu::noinline]] void drawBlocks(uint64_t seed, uint64_t firstCounter, uint64_t firstThread,
                                  int64_t threads, bool isOneThread, Planes<uint32_t, 4>* words) {
  cpu::withWideVectors([=] {
    for (int64_t i = 0; i < threads; ++i) {
      const uint64_t counter = firstCounter + (isOneThread ? i : 0);
      const unsigned thread = unsigned(firstThread) + (isOneThread ? 0 : unsigned(i));
      const uint4 block =
          curand_Philox4x32_10({unsigned(counter), unsigned(counter >> 32), thread, 0},
                               {unsigned(seed), unsigned(seed >> 32)});
      (*words)[0][i] = block.x, (*words)[1][i] = block.y;
      (*words)[2][i] = block.z, (*words)[3][i] = block.w;
    }
  });
}

// `convert` makes an array of two or four values from a block.
template <class Value, class Convert>
class DrawWork {
 public:
  DrawWork(const ThreadLayout& grid, Convert convert, Value* output)
      : grid_(grid), convert_(convert), output_(output) {}

  void run() {
    if (isOneThread()) return runOneThread();
    const int64_t roundsPerTurn = grid_.width == 1 ? kCount : 1;
    const int64_t round = grid_.threads * grid_.width;
    for (int64_t turn = 0, start = 0; start < grid_.elements;
         ++turn, start += round * roundsPerTurn) {
      const int64_t busy =
          std::min(grid_.threads, (grid_.elements - start + grid_.width - 1) / grid_.width);
      for (int64_t first = 0; first < busy; first += kChunkThreads)
        takeTurn(turn, first, std::min(kChunkThreads, busy - first), start + first * grid_.width);
    }
  }

 private:
  static constexpr int kCount = std::tuple_size_v<std::invoke_result_t<Convert, uint4>>;

  bool isOneThread() const { return grid_.threads == 1 && grid_.width == kCount; }

  // With a single thread, the vector lanes hold its successive rounds.
  void runOneThread() {
    const int64_t turns = (grid_.elements + kCount - 1) / kCount;
    for (int64_t turn = 0; turn < turns; turn += kChunkThreads)
      takeTurn(turn, 0, std::min(kChunkThreads, turns - turn), turn * kCount);
  }

  void takeTurn(int64_t turn, int64_t firstThread, int64_t threads, int64_t start) {
    const int64_t blocks = (grid_.width + kCount - 1) / kCount;
    for (int64_t block = 0; block < blocks; ++block) {
      drawValues(turn * blocks + block, firstThread, threads);
      if (grid_.width == kCount && start + threads * kCount <= grid_.elements)
        return interleave(threads, output_ + start);
      for (int64_t plane = 0; plane < kCount; ++plane) {
        if (grid_.width == 1) {
          scatter(plane, threads, start + plane * grid_.threads);
        } else if (block * kCount + plane < grid_.width) {
          scatter(plane, threads, start + block * kCount + plane);
        }
      }
    }
  }

  void drawValues(int64_t block, int64_t firstThread, int64_t threads) {
    Planes<uint32_t, 4> words;
    drawBlocks(grid_.seed, grid_.offset / 4 + block, grid_.firstThread + firstThread, threads,
               isOneThread(), &words);
    cpu::withWideVectors([threads, &words, &values = values_, convert = convert_] {
      for (int64_t i = 0; i < threads; ++i) {
        const auto made = convert({words[0][i], words[1][i], words[2][i], words[3][i]});
#pragma GCC unroll 4
        for (int plane = 0; plane < kCount; ++plane) values[plane][i] = made[plane];
      }
    });
  }

  void scatter(int64_t plane, int64_t threads, int64_t start) {
    const int64_t width = grid_.width;
    const int64_t count = std::min(threads, (grid_.elements - start + width - 1) / width);
    if (count <= 0) return;
    const Value* const from = values_[plane].data();
    Value* const to = output_ + start;
    if (width == 1)
      std::copy_n(from, count, to);
    else
      for (int64_t i = 0; i < count; ++i) to[i * width] = from[i];
  }

  void interleave(int64_t threads, Value* to) {
    cpu::withWideVectors([=, &values = values_] {
      for (int64_t i = 0; i < threads; ++i) {
#pragma GCC unroll 4
        for (int plane = 0; plane < kCount; ++plane) to[i * kCount + plane] = values[plane][i];
      }
    });
  }

  const ThreadLayout grid_;
  const Convert convert_;
  Value* const output_;
  Planes<Value, kCount> values_;
};

template <class Value, class Convert>
void draw(const ThreadLayout* grid, Value* output, Convert convert) {
  DrawWork(*grid, convert, output).run();
}

template <class Value, class Convert>
void drawFromEachWord(const ThreadLayout* grid, Value* output, Convert convert) {
  draw(grid, output, [=](uint4 w) {
    return std::array<Value, 4>{convert(w.x), convert(w.y), convert(w.z), convert(w.w)};
  });
}

// For methods that take an unknown number of words. Each element has a thread of its own.
void replaceParameters(const ThreadLayout& grid, double* parameters, auto drawFor) {
  for (int64_t i = 0; i < grid.elements; ++i) {
    State state;
    curand_init(grid.seed, grid.firstThread + i, grid.offset, &state);
    parameters[i] = drawFor(&state, parameters[i]);
  }
}

// Marsaglia and Tsang, "A simple method for generating gamma variables", 2000.
double drawGamma(State* state, double shape) {
  if (!(shape > 0) || std::isinf(shape)) return std::max(shape, 0.0);
  if (shape < 1) {
    const double factor = std::pow(1 - curand_uniform(state), 1 / shape);
    return factor * drawGamma(state, shape + 1);
  }
  const double scale = shape - 1.0 / 3;
  while (true) {
    const double normal = curand_normal(state), root = 1 + normal / std::sqrt(9 * scale);
    if (root <= 0) continue;
    const double cube = root * root * root;
    const double logBound = normal * normal / 2 + scale * (1 - cube + std::log(cube));
    if (std::log(1 - curand_uniform(state)) < logBound) return scale * cube;
  }
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

// In (0, 1].
void hostwarp_uniform_floats(const ThreadLayout* grid, float* output) {
  drawFromEachWord(grid, output, [](unsigned word) { return unitFloat(word); });
}

// 1 where a uniform float is below the bound, and 0 elsewhere.
void hostwarp_trials(const ThreadLayout* grid, uint8_t* output, float bound) {
  drawFromEachWord(grid, output, [=](unsigned word) -> uint8_t { return unitFloat(word) < bound; });
}

void hostwarp_uniform_doubles(const ThreadLayout* grid, double* output) {
  draw(grid, output,
       [](uint4 w) { return std::array{unitDouble(w.x, w.y), unitDouble(w.z, w.w)}; });
}

void hostwarp_normal_floats(const ThreadLayout* grid, float* output) {
  draw(grid, output, [](uint4 w) __attribute__((always_inline)) {
    const float2 first = boxMuller(w.x, w.y), second = boxMuller(w.z, w.w);
    return std::array{first.x, first.y, second.x, second.y};
  });
}

void hostwarp_normal_doubles(const ThreadLayout* grid, double* output) {
  draw(grid, output, [](uint4 w) __attribute__((always_inline)) {
    const double2 pair = boxMuller(double2{unitDouble(w.x, w.y), unitDouble(w.z, w.w)});
    return std::array{pair.x, pair.y};
  });
}

// The remainders of single words. A divisor of 0 leaves them as they are.
void hostwarp_small_integers(const ThreadLayout* grid, uint64_t* output, uint32_t divisor) {
  drawFromEachWord(grid, output,
                   [=](unsigned word) -> uint64_t { return divisor ? word % divisor : word; });
}

// The same of pairs of words, with the upper half first.
void hostwarp_large_integers(const ThreadLayout* grid, uint64_t* output, uint64_t divisor) {
  const auto joined = [=](uint64_t upper, uint64_t lower) {
    return divisor ? (upper << 32 | lower) % divisor : upper << 32 | lower;
  };
  draw(grid, output, [=](uint4 w) { return std::array{joined(w.x, w.y), joined(w.z, w.w)}; });
}

void hostwarp_poisson_counts(const ThreadLayout* grid, double* means) {
  // A GPU's counts saturate, where the CPU's would wrap round.
  replaceParameters(*grid, means, [](State* state, double mean) {
    return mean < UINT32_MAX ? curand_poisson(state, mean) : UINT32_MAX;
  });
}

void hostwarp_gamma_doubles(const ThreadLayout* grid, double* shapes) {
  replaceParameters(*grid, shapes, drawGamma);
}

}  // extern "C"
#pragma GCC visibility pop

}  // namespace hostwarp::libraries::philox
