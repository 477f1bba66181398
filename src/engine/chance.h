// The random choices of one shuffled launch.
#pragma once

#include <bit>
#include <cstdint>
#include <random>

namespace hostwarp::engine {

class Chance {
 public:
  // An odd seed reverses the usual order, which a random order is not sure to do.
  Chance(uint64_t seed, uint64_t launch) : random_(seed << 32 ^ launch), reverses_(seed % 2 == 1) {}

  bool reverses() const { return reverses_; }
  uint64_t below(uint64_t limit) { return random_() % limit; }

  // Picks which of `count` things goes first.
  uint64_t pick(uint64_t count) { return reverses_ ? count - 1 : below(count); }

  // As pick(), among the set bits. `bits` must not be 0.
  uint32_t pickBit(uint32_t bits) {
    for (uint64_t skipped = pick(std::popcount(bits)); skipped > 0; --skipped) bits &= bits - 1;
    return std::countr_zero(bits);
  }

 private:
  std::mt19937_64 random_;
  bool reverses_;
};

}  // namespace hostwarp::engine
