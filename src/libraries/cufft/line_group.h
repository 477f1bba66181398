// Moves as many lines as a vector has lanes between memory and an array of vectors. Complex
// elements become two vectors each, of real and of imaginary parts.
#pragma once

#include <cstring>
#include <utility>

#include "libraries/cufft/lines.h"

namespace hostwarp::libraries::cufft {

template <class Real, int kLanes>
struct LineVectorOf {
  using Type [[gnu::vector_size(kLanes * sizeof(Real))]] = Real;
};
template <class Real>
struct LineVectorOf<Real, 1> {
  using Type = Real;
};

// `Real` is const for lines that are only loaded.
template <class Real, int kLanes>
class LineGroup {
 public:
  using Vector = typename LineVectorOf<std::remove_const_t<Real>, kLanes>::Type;

  LineGroup(const Lines<Real>& lines, const LineIndices (&indices)[kLanes]) : step_(lines.step) {
    for (int lane = 0; lane < kLanes; ++lane) {
      starts_[lane] = lines.data;
      for (int i = 0; i < 4; ++i) starts_[lane] += indices[lane][i] * lines.strides[i];
    }
  }

  // Loads the lines if they are const, and otherwise stores them. An element has kParts reals.
  template <int kParts>
  void move(Vector* vectors, int64_t elements) const {
    int64_t done = 0;
    if constexpr (kLanes > 1) {
      if (areSideBySide(kParts)) return moveSideBySide<kParts>(vectors, elements);
      if (step_ == kParts) done = moveContiguous(vectors, elements * kParts) / kParts;
    }
    for (int64_t i = done; i < elements; ++i) {
      std::remove_const_t<Real> row[kLanes * kParts];
      if constexpr (!kLoads) moveRow<kParts>(vectors + i * kParts, row);
#pragma GCC unroll 16
      for (int lane = 0; lane < kLanes; ++lane)
        copy<kParts>(row + lane * kParts, starts_[lane] + i * step_);
      if constexpr (kLoads) moveRow<kParts>(vectors + i * kParts, row);
    }
  }

 private:
  static constexpr bool kLoads = std::is_const_v<Real>;

  template <int kReals>
  static void copy(void* ours, Real* memory) {
    if constexpr (kLoads) {
      std::memcpy(ours, memory, kReals * sizeof(Real));
    } else {
      std::memcpy(memory, ours, kReals * sizeof(Real));
    }
  }

  // Interleaves the lanes of two vectors, or undoes that.
  template <bool kZips, int... kLane>
  static void shuffle(Vector a, Vector b, Vector* result, std::integer_sequence<int, kLane...>) {
    constexpr int kSecond = kZips ? kLanes / 2 : 1;
    result[0] =
        __builtin_shufflevector(a, b, (kZips ? kLane / 2 + kLane % 2 * kLanes : 2 * kLane)...);
    result[1] = __builtin_shufflevector(
        a, b, (kSecond + (kZips ? kLane / 2 + kLane % 2 * kLanes : 2 * kLane))...);
  }
  template <bool kZips>
  static void shuffle(Vector a, Vector b, Vector* result) {
    shuffle<kZips>(a, b, result, std::make_integer_sequence<int, kLanes>());
  }

  // One element of each line, which lie one after another in `row`.
  template <int kParts>
  static void moveRow(Vector* vectors, Real* row) {
    if constexpr (kParts == 1 || kLanes == 1) {
      copy<kLanes * kParts>(vectors, row);
    } else {
      Vector halves[2];
      if constexpr (!kLoads) shuffle<true>(vectors[0], vectors[1], halves);
      copy<kLanes>(&halves[0], row);
      copy<kLanes>(&halves[1], row + kLanes);
      if constexpr (kLoads) shuffle<false>(halves[0], halves[1], vectors);
    }
  }

  bool areSideBySide(int parts) const {
    for (int lane = 1; lane < kLanes; ++lane)
      if (starts_[lane] != starts_[0] + lane * parts) return false;
    return true;
  }

  template <int kParts>
  void moveSideBySide(Vector* vectors, int64_t elements) const {
    Real* row = starts_[0];
    for (int64_t i = 0, step = step_; i < elements; ++i, row += step)
      moveRow<kParts>(vectors + i * kParts, row);
  }

  // Transposes squares, and returns how many reals of each line that was.
  int64_t moveContiguous(Vector* vectors, int64_t reals) const {
    int64_t first = 0;
    for (; first + kLanes <= reals; first += kLanes) {
      Vector square[kLanes];
#pragma GCC unroll 16
      for (int i = 0; i < kLanes; ++i) {
        if constexpr (kLoads) {
          copy<kLanes>(&square[i], starts_[i] + first);
        } else {
          square[i] = vectors[first + i];
        }
      }
      transpose<kLanes>(square);
#pragma GCC unroll 16
      for (int i = 0; i < kLanes; ++i) {
        if constexpr (kLoads) {
          vectors[first + i] = square[i];
        } else {
          copy<kLanes>(&square[i], starts_[i] + first);
        }
      }
    }
    return first;
  }

  // Each round moves one bit of the row's number into the column's.
  template <int kLeft>
  [[gnu::always_inline]] static void transpose(Vector (&square)[kLanes]) {
    if constexpr (kLeft > 1) {
      Vector zipped[kLanes];
#pragma GCC unroll 16
      for (int i = 0; i < kLanes / 2; ++i)
        shuffle<true>(square[i], square[i + kLanes / 2], &zipped[2 * i]);
#pragma GCC unroll 16
      for (int i = 0; i < kLanes; ++i) square[i] = zipped[i];
      transpose<kLeft / 2>(square);
    }
  }

  Real* starts_[kLanes];
  const int64_t step_;
};

}  // namespace hostwarp::libraries::cufft
