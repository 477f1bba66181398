// Reads and writes of surface objects. They move bytes, so only a value's size matters.
#pragma once

// clang-format off

// %0 to %3 are the value's words and %4 its short form; %5 is the surface, and %6 onwards say where.
#define HOSTWARP_SURFACE_READ(opcode, address, registers, ...)                              \
  asm volatile("suld.b." opcode " " registers ", " address ";"                              \
               : "=r"(raw.words[0]), "=r"(raw.words[1]), "=r"(raw.words[2]), "=r"(raw.words[3]), \
                 "=h"(raw.small)                                                            \
               : "l"(object), __VA_ARGS__ : "memory")
#define HOSTWARP_SURFACE_WRITE(opcode, address, registers, ...)                             \
  asm volatile("sust.b." opcode " " address ", " registers ";"                              \
               :: "r"(raw.words[0]), "r"(raw.words[1]), "r"(raw.words[2]), "r"(raw.words[3]), \
                  "h"(raw.small), "l"(object), __VA_ARGS__ : "memory")

#define HOSTWARP_SURFACE_SIZED(access, shape, edge, address, ...)                           \
  switch (sizeof(Value)) {                                                                  \
    case 1: access(shape ".b8" edge, address, "{%4}", __VA_ARGS__); break;                  \
    case 2: access(shape ".b16" edge, address, "{%4}", __VA_ARGS__); break;                 \
    case 4: access(shape ".b32" edge, address, "{%0}", __VA_ARGS__); break;                 \
    case 8: access(shape ".v2.b32" edge, address, "{%0, %1}", __VA_ARGS__); break;          \
    default: access(shape ".v4.b32" edge, address, "{%0, %1, %2, %3}", __VA_ARGS__);        \
  }
#define HOSTWARP_SURFACE_ACCESS(access, shape, ...)                                         \
  if (mode == cudaBoundaryModeZero) HOSTWARP_SURFACE_SIZED(access, shape, ".zero", __VA_ARGS__) \
  else if (mode == cudaBoundaryModeClamp) HOSTWARP_SURFACE_SIZED(access, shape, ".clamp", __VA_ARGS__) \
  else HOSTWARP_SURFACE_SIZED(access, shape, ".trap", __VA_ARGS__)

namespace __hostwarp {

template <class Value>
struct SurfaceRegisters {
  static_assert(sizeof(Value) <= 16 && (sizeof(Value) & (sizeof(Value) - 1)) == 0,
                "a surface cannot hold this type");
  unsigned words[4];
  unsigned short small;

  __device__ void* bytes() { return sizeof(Value) < 4 ? static_cast<void*>(&small) : words; }
};

}  // namespace __hostwarp

#define HOSTWARP_SURFACE(name, parameters, ...)                                               \
  template <class Value>                                                                      \
  HOSTWARP_DEVICE Value name##read(cudaSurfaceObject_t object, HOSTWARP_LIST parameters,    \
                                   cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {     \
    __hostwarp::SurfaceRegisters<Value> raw;                                                  \
    HOSTWARP_SURFACE_ACCESS(HOSTWARP_SURFACE_READ, __VA_ARGS__)                               \
    Value value;                                                                              \
    __builtin_memcpy(&value, raw.bytes(), sizeof value);                                      \
    return value;                                                                             \
  }                                                                                           \
  template <class Value, class... Arguments>                                                  \
  HOSTWARP_DEVICE void name##read(Value* to, cudaSurfaceObject_t object, Arguments... arguments) { \
    *to = name##read<Value>(object, arguments...);                                            \
  }                                                                                           \
  template <class Value>                                                                      \
  HOSTWARP_DEVICE void name##write(Value value, cudaSurfaceObject_t object,                   \
                                   HOSTWARP_LIST parameters,                                \
                                   cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {     \
    __hostwarp::SurfaceRegisters<Value> raw = {};                                             \
    __builtin_memcpy(raw.bytes(), &value, sizeof value);                                      \
    HOSTWARP_SURFACE_ACCESS(HOSTWARP_SURFACE_WRITE, __VA_ARGS__)                              \
  }

HOSTWARP_SURFACE(surf1D, (int x), "1d", "[%5, {%6}]", "r"(x))
HOSTWARP_SURFACE(surf2D, (int x, int y), "2d", "[%5, {%6, %7}]", "r"(x), "r"(y))
HOSTWARP_SURFACE(surf3D, (int x, int y, int z), "3d", "[%5, {%6, %7, %8, %8}]", "r"(x), "r"(y), "r"(z))
HOSTWARP_SURFACE(surf1DLayered, (int x, int layer), "a1d", "[%5, {%6, %7}]", "r"(layer), "r"(x))
// A cubemap's faces are layers.
#define HOSTWARP_LAYERED_SURFACE(name)                                                  \
  HOSTWARP_SURFACE(name, (int x, int y, int layer), "a2d", "[%5, {%6, %7, %8, %8}]", \
                   "r"(layer), "r"(x), "r"(y))
HOSTWARP_LAYERED_SURFACE(surf2DLayered)
HOSTWARP_LAYERED_SURFACE(surfCubemap)
HOSTWARP_LAYERED_SURFACE(surfCubemapLayered)

// clang-format on
