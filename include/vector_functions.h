/* make_int2 and its kin. */
#ifndef __VECTOR_FUNCTIONS_H__
#define __VECTOR_FUNCTIONS_H__

#include "host_defines.h"
#include "vector_types.h"

/* clang-format off */
#define HOSTWARP_MAKE(vector, parameters, ...)                            \
  static __inline__ __host__ __device__ vector make_##vector parameters { \
    vector made = {__VA_ARGS__};                                          \
    return made;                                                          \
  }
#define HOSTWARP_MAKE4(vector, part) \
  HOSTWARP_MAKE(vector, (part x, part y, part z, part w), x, y, z, w)
#define HOSTWARP_MAKERS(name, part)                         \
  HOSTWARP_MAKE(name##1, (part x), x)                       \
  HOSTWARP_MAKE(name##2, (part x, part y), x, y)            \
  HOSTWARP_MAKE(name##3, (part x, part y, part z), x, y, z) \
  HOSTWARP_MAKE4(name##4, part)
#define HOSTWARP_WIDE_MAKERS(name, part) \
  HOSTWARP_MAKERS(name, part)            \
  HOSTWARP_MAKE4(name##4_16a, part)      \
  HOSTWARP_MAKE4(name##4_32a, part)

HOSTWARP_MAKERS(char, signed char)
HOSTWARP_MAKERS(uchar, unsigned char)
HOSTWARP_MAKERS(short, short)
HOSTWARP_MAKERS(ushort, unsigned short)
HOSTWARP_MAKERS(int, int)
HOSTWARP_MAKERS(uint, unsigned int)
HOSTWARP_MAKERS(float, float)
HOSTWARP_WIDE_MAKERS(long, long)
HOSTWARP_WIDE_MAKERS(ulong, unsigned long)
HOSTWARP_WIDE_MAKERS(longlong, long long)
HOSTWARP_WIDE_MAKERS(ulonglong, unsigned long long)
HOSTWARP_WIDE_MAKERS(double, double)
/* clang-format on */

#undef HOSTWARP_WIDE_MAKERS
#undef HOSTWARP_MAKERS
#undef HOSTWARP_MAKE4
#undef HOSTWARP_MAKE

#endif
