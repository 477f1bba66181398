/* The short vector types, and dim3. */
#ifndef __VECTOR_TYPES_H__
#define __VECTOR_TYPES_H__

/* clang-format off */
#define HOSTWARP_VECTOR(name, alignment, ...) \
  typedef struct __attribute__((aligned(alignment))) name { __VA_ARGS__; } name;
/* clang-format on */

/* Pairs and quadruples are aligned so that one instruction can load them, up to 16 bytes. */
#define HOSTWARP_VECTORS(name, T)                 \
  HOSTWARP_VECTOR(name##1, sizeof(T), T x)        \
  HOSTWARP_VECTOR(name##2, 2 * sizeof(T), T x, y) \
  HOSTWARP_VECTOR(name##3, sizeof(T), T x, y, z)  \
  HOSTWARP_VECTOR(name##4, sizeof(T) < 8 ? 4 * sizeof(T) : 16, T x, y, z, w)

#define HOSTWARP_WIDE_VECTORS(name, T)           \
  HOSTWARP_VECTORS(name, T)                      \
  HOSTWARP_VECTOR(name##4_16a, 16, T x, y, z, w) \
  HOSTWARP_VECTOR(name##4_32a, 32, T x, y, z, w)

HOSTWARP_VECTORS(char, signed char)
HOSTWARP_VECTORS(uchar, unsigned char)
HOSTWARP_VECTORS(short, short)
HOSTWARP_VECTORS(ushort, unsigned short)
HOSTWARP_VECTORS(int, int)
HOSTWARP_VECTORS(uint, unsigned int)
HOSTWARP_VECTORS(float, float)
HOSTWARP_WIDE_VECTORS(long, long)
HOSTWARP_WIDE_VECTORS(ulong, unsigned long)
HOSTWARP_WIDE_VECTORS(longlong, long long)
HOSTWARP_WIDE_VECTORS(ulonglong, unsigned long long)
HOSTWARP_WIDE_VECTORS(double, double)

#undef HOSTWARP_WIDE_VECTORS
#undef HOSTWARP_VECTORS
#undef HOSTWARP_VECTOR

/* Its functions are constexpr, so device code may call them too. */
typedef struct dim3 {
  unsigned int x, y, z;
#ifdef __cplusplus
  constexpr dim3(unsigned int x = 1, unsigned int y = 1, unsigned int z = 1) : x(x), y(y), z(z) {}
  constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  constexpr operator uint3() const { return uint3{x, y, z}; }
#endif
} dim3;

#endif
