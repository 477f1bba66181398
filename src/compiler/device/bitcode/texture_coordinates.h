// From a texture's coordinates to its texels, in the GPU's fixed-point arithmetic.
#pragma once

#include "compiler/device/bitcode/texels.h"

namespace hostwarp::device {

using abi::AddressMode;
using abi::kWeightBits;
using abi::kWholeWeight;

template <class T>
HOSTWARP_INLINE T floor(T x) {
  return __builtin_elementwise_floor(x);
}

// NaN and subnormals count as zero.
HOSTWARP_INLINE float limited(float x, float bound) {
  return abs(x) >= __FLT_MIN__ ? clamp(x, -bound, bound) : 0;
}

// A position has one bit of fraction more than a weight, with which the weight is rounded.
constexpr u32 kPositionBits = kWeightBits + 1;
constexpr s32 kWholePosition = 1 << kPositionBits;

// One axis of one level.
struct LevelAxis {
  HOSTWARP_INLINE bool repeats() const {
    return mode == AddressMode::Wrap || mode == AddressMode::Mirror;
  }

  // The GPU truncates a normalized coordinate before it multiplies by the size.
  HOSTWARP_INLINE s32 positionOfNormalized(float coordinate) const {
    const float steps = size > 1U << 16 ? 0x1p23f : size > 1U << 13 ? 0x1p22f : 0x1p21f;
    const float near = limited(coordinate, repeats() ? 0x1p24f : 12);
    const float periods = repeats() ? 2 * floor(near / 2) : 0;
    const float cut = (floor(near * steps) - periods * steps) / steps;
    return floor(static_cast<double>(cut) * static_cast<s32>(size * kWholePosition));
  }

  HOSTWARP_INLINE s32 positionOf(float coordinate, bool isNormalized) const {
    if (isNormalized) return positionOfNormalized(coordinate);
    return floor(limited(coordinate, 0x1p20f) * kWholePosition);
  }

  HOSTWARP_INLINE bool isBorder(s32 index) const {
    return (mode == AddressMode::Border) & (static_cast<u32>(index) >= size);
  }

  // Applies the address mode to an index, which may be out of range.
  HOSTWARP_INLINE u32 resolve(s32 index) const {
    if (!repeats()) return clamp<s32>(index, 0, size - 1);
    const s32 period = mode == AddressMode::Mirror ? 2 * size : size;
    index -= period * static_cast<s32>(floor((index + 0.5f) * (1.0f / period)));
    return atMost<s32>(index, 2 * size - 1 - index);
  }

  u32 size;
  AddressMode mode;
};

// The two texels along an axis between which a filter weighs.
struct TexelSpan {
  s32 first;
  u32 weight;  // Of the second.
};

HOSTWARP_INLINE TexelSpan spanAround(s32 position, bool filters) {
  if (!filters) return {position >> kPositionBits, 0};
  const s32 rounded = (position - kWholePosition / 2 + 1) >> 1;
  return {rounded >> kWeightBits, rounded & (kWholeWeight - 1)};
}

// ---- Cubes ----

struct Direction {
  float x, y, z;
};

// `s` and `t` run from -distance to distance across the face.
struct FacePoint {
  u32 face;
  float s, t, distance;
};

HOSTWARP_INLINE FacePoint project(Direction d) {
  const float x = abs(d.x), y = abs(d.y), z = abs(d.z);
  if (!((x > z) | (y > z))) return {4U + (d.z < 0), d.z < 0 ? -d.x : d.x, -d.y, z};
  if (y >= x) return {2U + (d.y < 0), d.x, d.y < 0 ? -d.z : d.z, y};
  return {d.x < 0, d.x < 0 ? d.z : -d.z, -d.y, x};
}

HOSTWARP_INLINE Direction directionOf(FacePoint p) {
  const float sign = p.face % 2 ? -1 : 1;
  if (p.face >= 4) return {sign * p.s, -p.t, sign * p.distance};
  if (p.face >= 2) return {p.s, sign * p.distance, sign * p.t};
  return {sign * p.distance, -p.t, -sign * p.s};
}

// Moves a texel that lies just beyond one edge of its face to the face that is there.
HOSTWARP_INLINE void crossEdge(s32& x, s32& y, u32& face, s32 size) {
  const FacePoint p =
      project(directionOf({face, static_cast<float>(2 * x + 1 - size),
                           static_cast<float>(2 * y + 1 - size), static_cast<float>(size)}));
  x = clamp((static_cast<s32>(p.s) + size) >> 1, 0, size - 1);
  y = clamp((static_cast<s32>(p.t) + size) >> 1, 0, size - 1);
  face = p.face;
}

}  // namespace hostwarp::device
