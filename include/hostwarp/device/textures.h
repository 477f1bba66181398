// Fetches from texture objects.
#pragma once

#include "../texel.h"

namespace __hostwarp {

// The instruction gives four words, whatever the texel's type.
template <class Texel>
HOSTWARP_DEVICE Texel texelOf(const unsigned (&words)[4]) {
  using Traits = TexelTraits<Texel>;
  using Channel = typename Traits::Channel;
  static_assert(Traits::kValid, "a texture cannot hold this type");
  Channel channels[Traits::kChannels];
  for (int i = 0; i < Traits::kChannels; ++i)
    channels[i] = Traits::kFloat ? Channel(__uint_as_float(words[i])) : Channel(words[i]);
  return __builtin_bit_cast(Texel, channels);
}

}  // namespace __hostwarp

// clang-format off

// In `operands`, %4 is the texture and %5 onwards are the inputs that follow.
#define HOSTWARP_FETCH_AS(type, opcode, coordinate, operands, ...)                \
  asm volatile(opcode ".v4." type "." coordinate " {%0, %1, %2, %3}, " operands ";" \
               : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])   \
               : "l"(object), __VA_ARGS__)
#define HOSTWARP_FETCH(...)                                                        \
  if (__hostwarp::TexelTraits<Texel>::kFloat) HOSTWARP_FETCH_AS("f32", __VA_ARGS__); \
  else if (__hostwarp::TexelTraits<Texel>::kSigned) HOSTWARP_FETCH_AS("s32", __VA_ARGS__); \
  else HOSTWARP_FETCH_AS("u32", __VA_ARGS__)

#define HOSTWARP_TEXTURE_FUNCTION(name, parameters, ...)                                  \
  template <class Texel>                                                                  \
  HOSTWARP_DEVICE Texel name(cudaTextureObject_t object, HOSTWARP_LIST parameters) {      \
    unsigned words[4];                                                                    \
    __VA_ARGS__;                                                                          \
    return __hostwarp::texelOf<Texel>(words);                                             \
  }
#define HOSTWARP_TEXTURE_WITH(name, parameters, ...)                                      \
  HOSTWARP_TEXTURE_FUNCTION(name, parameters, __VA_ARGS__)                                \
  template <class Texel, class... Arguments>                                              \
  HOSTWARP_DEVICE void name(Texel* to, cudaTextureObject_t object, Arguments... arguments) { \
    *to = name<Texel>(object, arguments...);                                              \
  }
// No array is sparse, so every texel is resident.
#define HOSTWARP_TEXTURE(name, parameters, ...)                                \
  HOSTWARP_TEXTURE_FUNCTION(name, (HOSTWARP_LIST parameters, bool* isResident), \
                            *isResident = true; HOSTWARP_FETCH(__VA_ARGS__))   \
  HOSTWARP_TEXTURE_WITH(name, parameters, HOSTWARP_FETCH(__VA_ARGS__))

// Each shape has a plain form, one with a level of detail, and one with gradients.
#define HOSTWARP_TEXTURES(name, shape, parameters, address, Gradient, gradients, ...)              \
  HOSTWARP_TEXTURE(name, parameters, "tex." shape, "f32", address, __VA_ARGS__)                    \
  HOSTWARP_TEXTURE(name##Lod, (HOSTWARP_LIST parameters, float level), "tex.level." shape, "f32",  \
                   address ", %[level]", __VA_ARGS__, [level] "f"(level))                          \
  HOSTWARP_TEXTURE(name##Grad, (HOSTWARP_LIST parameters, Gradient dx, Gradient dy),               \
                   "tex.grad." shape, "f32", address ", " gradients##_TEXT(dx) ", " gradients##_TEXT(dy), \
                   __VA_ARGS__, gradients(dx), gradients(dy))
#define HOSTWARP_SLOPE1(d) [d] "f"(d)
#define HOSTWARP_SLOPE2(d) [d##0] "f"(d.x), [d##1] "f"(d.y)
#define HOSTWARP_SLOPE3(d) HOSTWARP_SLOPE2(d), [d##2] "f"(d.z)
#define HOSTWARP_SLOPE1_TEXT(d) "{%[" #d "]}"
#define HOSTWARP_SLOPE2_TEXT(d) "{%[" #d "0], %[" #d "1]}"
#define HOSTWARP_SLOPE3_TEXT(d) "{%[" #d "0], %[" #d "1], %[" #d "2], %[" #d "2]}"

HOSTWARP_TEXTURE(tex1Dfetch, (int x), "tex.1d", "s32", "[%4, {%5}]", "r"(x))
HOSTWARP_TEXTURES(tex1D, "1d", (float x), "[%4, {%5}]", float, HOSTWARP_SLOPE1, "f"(x))
HOSTWARP_TEXTURES(tex2D, "2d", (float x, float y), "[%4, {%5, %6}]", float2, HOSTWARP_SLOPE2,
                  "f"(x), "f"(y))
HOSTWARP_TEXTURES(tex3D, "3d", (float x, float y, float z), "[%4, {%5, %6, %7, %7}]",
                  float4, HOSTWARP_SLOPE3, "f"(x), "f"(y), "f"(z))
HOSTWARP_TEXTURES(tex1DLayered, "a1d", (float x, int layer), "[%4, {%5, %6}]",
                  float, HOSTWARP_SLOPE1, "r"(layer), "f"(x))
HOSTWARP_TEXTURES(tex2DLayered, "a2d", (float x, float y, int layer), "[%4, {%5, %6, %7, %7}]",
                  float2, HOSTWARP_SLOPE2, "r"(layer), "f"(x), "f"(y))
HOSTWARP_TEXTURES(texCubemap, "cube", (float x, float y, float z), "[%4, {%5, %6, %7, %7}]",
                  float4, HOSTWARP_SLOPE3, "f"(x), "f"(y), "f"(z))
HOSTWARP_TEXTURES(texCubemapLayered, "acube", (float x, float y, float z, int layer),
                  "[%4, {%5, %6, %7, %8}]", float4, HOSTWARP_SLOPE3,
                  "r"(layer), "f"(x), "f"(y), "f"(z))

#define HOSTWARP_GATHER(channel) \
  { HOSTWARP_FETCH("tld4." channel ".2d", "f32", "[%4, {%5, %6}]", "f"(x), "f"(y)); }
HOSTWARP_TEXTURE_WITH(tex2Dgather, (float x, float y, int channel = 0),
                      if (channel == 0) HOSTWARP_GATHER("r")
                      else if (channel == 1) HOSTWARP_GATHER("g")
                      else if (channel == 2) HOSTWARP_GATHER("b")
                      else HOSTWARP_GATHER("a"))

// clang-format on
