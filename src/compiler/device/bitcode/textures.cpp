// tex, tld4 and txq. A level of detail has kWeightBits of fraction, and lies within the texture.
#include "compiler/device/bitcode/texture_filter.h"

namespace hostwarp::device {
namespace {

struct TextureRequest {
  float coordinates[3];
  s32 offsets[3];  // In texels.
  u32 slice;       // The layer, or the cube's face.
};

// The texels around a request's coordinates, in one level.
template <TextureShape shape>
class TexelFootprint {
 public:
  static constexpr u32 kAxes = shape == TextureShape::Volume ? 3 : 2;

  HOSTWARP_INLINE TexelFootprint(const Texture& texture, const TextureRequest& request, u32 level,
                                 bool filters)
      : texture_(texture), level_(texture, level), slice_(request.slice) {
#pragma unroll
    for (u32 i = 0; i < kAxes; ++i) {
      const s32 position = axis(i).positionOf(
          request.coordinates[i], shape == TextureShape::Cube || texture.normalizesCoordinates);
      spans_[i] = spanAround(position, filters);
      spans_[i].first += request.offsets[i];
      // Past a clamped edge both texels are the same, so this affects only how the other axes'
      // weights are rounded.
      if (axis(i).mode == AddressMode::Clamp && !isSeamless() &&
          static_cast<u32>(spans_[i].first) >= axis(i).size - 1)
        spans_[i].weight = 0;
    }
  }

  HOSTWARP_INLINE TexelWords nearest() const {
    return read(spans_[0].first, spans_[1].first, slice_, 0);
  }

  // Gives each channel's four values. This is a loop so that its body is compiled only once.
  HOSTWARP_INLINE void readSquare(u32 depth, TexelWords (&channels)[4]) const {
#pragma nounroll
    for (u32 corner = 0; corner < 4; ++corner) {
      s32 x = spans_[0].first + corner % 2, y = spans_[1].first + corner / 2;
      u32 slice = slice_;
      if (isSeamless()) {
        u32 face = slice % 6;
        slice -= face;
        crossEdge(x, y, face, level_.size[0]);
        slice += face;
      }
      const TexelWords texel = read(x, y, slice, depth);
#pragma unroll
      for (u32 i = 0; i < 4; ++i)
        channels[i] = {channels[i].y, channels[i].z, channels[i].w, texel[i]};
    }
  }

  HOSTWARP_INLINE TexelWords weights(u32 total, u32 depth) const {
    if constexpr (shape == TextureShape::Volume) {
      const u32 near = partOf(total, kWholeWeight - spans_[2].weight);
      total = depth ? total - near : near;
    }
    const TexelWords weights = weightsOf(total, spans_[0].weight, spans_[1].weight);
    return isSeamless() ? withoutCubeCorner(weights) : weights;
  }

  HOSTWARP_INLINE TexelWords used(u32 total, u32 depth) const {
    const u32 first = -u32{total != 0 && (depth == 0 || spans_[kAxes - 1].weight != 0)};
    const u32 right = spans_[0].weight ? first : 0, down = spans_[1].weight ? first : 0;
    return {first, right, down, right & down};
  }

 private:
  HOSTWARP_INLINE LevelAxis axis(u32 i) const { return {level_.size[i], texture_.axes[i].mode}; }
  HOSTWARP_INLINE bool isSeamless() const {
    return shape == TextureShape::Cube && texture_.filtersAcrossFaces;
  }

  HOSTWARP_INLINE TexelWords read(s32 x, s32 y, u32 slice, u32 depth) const {
    bool isBorder = axis(0).isBorder(x) | axis(1).isBorder(y);
    if constexpr (shape == TextureShape::Volume) {
      isBorder |= axis(2).isBorder(spans_[2].first + depth);
      slice = axis(2).resolve(spans_[2].first + depth);
    }
    const u32 index = level_.indexOf(axis(0).resolve(x), axis(1).resolve(y), slice);
    return readTexel(texture_, index, isBorder);
  }

  // Only three texels meet at the corner of a cube. They share the weight of the fourth.
  HOSTWARP_INLINE TexelWords withoutCubeCorner(TexelWords weights) const {
    const s32 x = spans_[0].first, y = spans_[1].first;
    const u32 last = level_.size[0] - 1;
    if ((static_cast<u32>(x) < last) | (static_cast<u32>(y) < last)) return weights;
    const u32 missing = (x >= 0) + 2 * (y >= 0);
    const u32 spare = y < 0 ? (x < 0 ? weights.x : weights.y) : (x < 0 ? weights.z : weights.w);
    const u32 third = (spare + 1) / 3;
#pragma unroll
    for (u32 i = 0; i < 4; ++i)
      weights[i] += i == missing ? -spare : i == 3 - missing ? spare - 2 * third : third;
    return weights;
  }

  const Texture& texture_;
  Level level_;
  u32 slice_;
  TexelSpan spans_[kAxes];
};

template <TextureShape shape>
HOSTWARP_INLINE TexelWords sample(const Texture& texture, const TextureRequest& request,
                                  u32 detail) {
  if (texture.shape != shape) return 0;
  if (!texture.filtersTexels && !texture.filtersLevels)
    return present(texture,
                   TexelFootprint<shape>(texture, request, detail >> kWeightBits, false).nearest());

  const u32 depthBits = shape == TextureShape::Volume ? texture.filtersTexels : 0;
  const u32 squares = (1 + texture.filtersLevels) << depthBits;
  const u32 coarseWeight = detail % kWholeWeight;
  Filter filters[4];
  TexelWords channels[4] = {};
  u32 square = 0;
#pragma nounroll
  do {
    const u32 isCoarse = square >> depthBits, depth = square & depthBits;
    const u32 level = atMost((detail >> kWeightBits) + isCoarse, texture.levels - 1);
    const TexelFootprint<shape> footprint(texture, request, level, texture.filtersTexels);
    footprint.readSquare(depth, channels);
    const u32 total = isCoarse ? coarseWeight : kWholeWeight - coarseWeight;
    const TexelWords weights = footprint.weights(total, depth), used = footprint.used(total, depth);
#pragma unroll
    for (u32 i = 0; i < 4; ++i) filters[i].add(channels[i], weights, used, texture.encodings[i]);
  } while (++square < squares);

  TexelWords result;
#pragma unroll
  for (u32 i = 0; i < 4; ++i) result[i] = filters[i].result(texture, texture.encodings[i]);
  return result;
}

HOSTWARP_INLINE u32 layerOf(const Texture& texture, u32 layer) {
  return atMost(layer, texture.layers - 1);
}

// ---- Levels of detail ----

HOSTWARP_INLINE u32 settle(const Texture& texture, s32 detail) {
  const u32 allowed = clamp(detail, texture.minLevel, texture.maxLevel);
  return texture.filtersLevels ? allowed : (allowed + kWholeWeight / 2) & -kWholeWeight;
}

// The GPU's estimate of a vector's length.
HOSTWARP_INLINE float lengthOf(TexelFloats v) {
  const float x = abs(v.x), y = abs(v.y), z = abs(v.z);
  const float low = atMost(x, y), high = atLeast(x, y);
  return atLeast(high, z) + 11.0f / 32 * clamp(z, low, high) + 0.25f * atMost(low, z);
}

// The GPU looks eight bits of the fraction up in a table, which this polynomial approximates.
HOSTWARP_INLINE s32 logarithmOf(float x) {
  const s32 exponent = static_cast<s32>(bitsOf(x) >> 23 & 0xff) - 127;
  const s32 step = bitsOf(x) >> 15 & 0xff;
  const float f = (step + 0.5f) / 256;
  const float fraction =
      f * (1.4419656f + f * (-0.7096632f + f * (0.4175969f + f * (-0.1962707f + f * 0.0463858f))));
  return exponent * kWholeWeight + (step ? static_cast<s32>(fraction * kWholeWeight + 0.5f) : 0);
}

HOSTWARP_INLINE TexelFloats ontoCube(TexelFloats direction) {
  return direction / atLeast(atLeast(abs(direction.x), abs(direction.y)), abs(direction.z));
}

}  // namespace

extern "C" {

// For an instruction that names no level. The bias does not apply.
u32 textureBaseDetail(const Texture& texture) { return settle(texture, 0); }

u32 textureDetail(const Texture& texture, float level) {
  return settle(texture,
                texture.levelBias + static_cast<s32>(floor(limited(level, 1024) * kWholeWeight)));
}

// The changes in the coordinates from one pixel to the next, across and down.
u32 textureGradientDetail(const Texture& texture, TexelFloats at, TexelFloats across,
                          TexelFloats down, bool isCube) {
  if (texture.isAnisotropic) __hw_fault(abi::Fault::AnisotropicFilter);
  TexelFloats size = {static_cast<float>(texture.axes[0].size),
                      static_cast<float>(texture.axes[1].size),
                      static_cast<float>(texture.axes[2].size), 0};
  if (isCube) {
    across = ontoCube(at + across) - ontoCube(at);
    down = ontoCube(at + down) - ontoCube(at);
    size = size.x / 2;
  }
  across *= size;
  down *= size;
  const float side = atLeast(lengthOf(across), lengthOf(down));
  const float diagonal = atLeast(lengthOf(across + down), lengthOf(across - down));
  return settle(texture, texture.levelBias + logarithmOf(atLeast(side, 11.0f / 16 * diagonal)));
}

TexelWords samplePlane(const Texture& texture, TexelFloats at, TexelWords offsets, u32 layer,
                       u32 detail) {
  const TextureRequest request{{at.x, at.y},
                               {static_cast<s32>(offsets.x), static_cast<s32>(offsets.y)},
                               layerOf(texture, layer)};
  return sample<TextureShape::Plane>(texture, request, detail);
}

TexelWords sampleVolume(const Texture& texture, TexelFloats at, TexelWords offsets, u32 /*layer*/,
                        u32 detail) {
  const TextureRequest request{
      {at.x, at.y, at.z},
      {static_cast<s32>(offsets.x), static_cast<s32>(offsets.y), static_cast<s32>(offsets.z)},
      0};
  return sample<TextureShape::Volume>(texture, request, detail);
}

TexelWords sampleCube(const Texture& texture, TexelFloats at, TexelWords /*offsets*/, u32 layer,
                      u32 detail) {
  const FacePoint p = project({at.x, at.y, at.z});
  const float scale = 1 / p.distance;
  const TextureRequest request{
      {limited(p.s * scale, 1) / 2 + 0.5f, limited(p.t * scale, 1) / 2 + 0.5f},
      {},
      6 * layerOf(texture, layer) + p.face};
  return sample<TextureShape::Cube>(texture, request, detail);
}

// One channel of the four texels that a linear filter would weigh, anticlockwise from bottom left.
TexelWords gatherTexels(const Texture& texture, TexelFloats at, TexelWords offsets, u32 layer,
                        u32 channel) {
  if (texture.shape != TextureShape::Plane) return 0;
  const TextureRequest request{{at.x, at.y},
                               {static_cast<s32>(offsets.x), static_cast<s32>(offsets.y)},
                               layerOf(texture, layer)};
  TexelWords channels[4] = {};
  TexelFootprint<TextureShape::Plane>(texture, request, 0, true).readSquare(0, channels);
  const TexelWords square = channel < 2 ? (channel == 0 ? channels[0] : channels[1])
                                        : (channel == 2 ? channels[2] : channels[3]);
  TexelWords result = square.zwyx;
  const Encoding encoding = texture.encodings[channel];
  if (givesFloats(encoding)) return result & valueBitsOf(encoding);
  if (!texture.normalizesValues) return result;
#pragma unroll
  for (u32 i = 0; i < 4; ++i)
    result[i] = Filter::integerResult(texture, encoding, result[i] * kWholeWeight);
  return result;
}

// With integer coordinates nothing is filtered, and all that lies outside is zero.

TexelWords fetchFromBuffer(const Texture& texture, u32 index) {
  if (texture.shape != TextureShape::Buffer || index >= texture.axes[0].size) return 0;
  return present(texture, readTexel(texture, index));
}

TexelWords fetchFromArray(const Texture& texture, TexelWords at, u32 layer, u32 level,
                          TextureShape shape) {
  if (texture.shape != shape || level >= texture.levels) return 0;
  const Level place(texture, level);
  if ((at.x >= place.size[0]) | (at.y >= place.size[1]) | (at.z >= place.size[2]) |
      (layer >= texture.layers))
    return 0;
  return present(texture, readTexel(texture, place.indexOf(at.x, at.y, at.z + layer)));
}

u32 textureSize(const Texture& texture, u32 axis, u32 level) {
  if (level >= texture.levels) return 0;
  if (axis < texture.dimensions) return atLeast(texture.axes[axis].size >> level, 1U);
  return texture.isLayered && axis == texture.dimensions ? texture.layers : 0;
}
}

}  // namespace hostwarp::device
