// Vectors of the unit that this copy of the routines is built for. Each holds whole quads.
#pragma once

#include <cstdint>
#include <cstring>
#include <utility>

#include "abi/tiles.h"
#include "cpu/simd.h"

namespace hostwarp::tiles::HOSTWARP_UNIT {

using namespace cpu::HOSTWARP_UNIT;
using abi::kBlockLines;
using abi::kQuadLanes;
using abi::kWarpSize;
using abi::TileRegister;
using abi::u32;

constexpr u32 kParts = kWarpSize / kLanes;  // Of a register.

template <class T = Words>
T load(const void* source) {
  T value;
  std::memcpy(&value, source, sizeof value);
  return value;
}

template <class T>
void store(void* target, const T& value) {
  std::memcpy(target, &value, sizeof value);
}

inline Words partOf(const TileRegister& whole, u32 part) {
  return load(&whole.lanes[size_t{part} * kLanes]);
}
inline void setPart(TileRegister& whole, u32 part, Words value) {
  store(&whole.lanes[size_t{part} * kLanes], value);
}

// Unrolled, so that arrays of vectors stay in registers.
template <u32 Count, class Body>
[[gnu::always_inline]] inline void forEach(Body body) {
#pragma GCC unroll 32
  for (u32 i = 0; i < Count; ++i) body(i);
}

// Element i of the result is element Source(i) of the vector.
template <size_t Count, auto Source, class T>
auto permute(const T& vector) {
  return [&]<size_t... Index>(std::index_sequence<Index...>) {
    return __builtin_shufflevector(vector, vector, Source(Index)...);
  }(std::make_index_sequence<Count>());
}

template <class T>
T larger(T a, T b) {
  return a > b ? a : b;
}

// From and to the f16 in the low half of each lane.
inline Floats fromHalves(Words words) {
  const auto halves = __builtin_convertvector(words, Vector<uint16_t>);
  return __builtin_convertvector(as<Vector<_Float16>>(halves), Floats);
}
inline Words toHalves(Floats values) {
  const auto halves = __builtin_convertvector(values, Vector<_Float16>);
  return __builtin_convertvector(as<Vector<uint16_t>>(halves), Words);
}

}  // namespace hostwarp::tiles::HOSTWARP_UNIT
