// A 16-bit floating-point type, its pair, and their conversions. cuda_fp16.h and cuda_bf16.h each
// include this after defining:
//   HW_ONE, HW_TWO          the type and its pair
//   HW_ONE_RAW, HW_TWO_RAW  their plain forms
//   HW_OTHER                the other 16-bit type
//   HW_NAME(before, after)  a function's name, with the type's short name in the middle
//   HW_FORMAT, HW_PTX       the format, as a SmallFloat and as PTX names it
//   HW_CONVERSIONS          whether it converts implicitly
// clang-format off

struct __align__(2) HW_ONE_RAW { unsigned short x; };
struct __align__(4) HW_TWO_RAW { unsigned short x, y; };

struct __align__(2) HW_ONE {
  HW_ONE() = default;
  __host__ __device__ constexpr HW_ONE(const HW_ONE_RAW& raw) : __x(raw.x) {}
  __host__ __device__ operator HW_ONE_RAW() const { return {__x}; }
  __host__ __device__ operator HW_ONE_RAW() const volatile { return {__x}; }
  __host__ __device__ HW_ONE& operator=(const HW_ONE_RAW& raw) { __x = raw.x; return *this; }
  __host__ __device__ void operator=(const HW_ONE_RAW& raw) volatile { __x = raw.x; }
  __host__ __device__ void operator=(const volatile HW_ONE_RAW& raw) volatile { __x = raw.x; }

#if HW_CONVERSIONS
#define HW_CONVERTIBLE(Other)                       \
  __host__ __device__ inline HW_ONE(Other value);   \
  __host__ __device__ inline operator Other() const;
  HW_CONVERTIBLE(float)
  HW_CONVERTIBLE(short)
  HW_CONVERTIBLE(unsigned short)
  HW_CONVERTIBLE(int)
  HW_CONVERTIBLE(unsigned)
  HW_CONVERTIBLE(long)
  HW_CONVERTIBLE(unsigned long)
  HW_CONVERTIBLE(long long)
  HW_CONVERTIBLE(unsigned long long)
#undef HW_CONVERTIBLE
  __host__ __device__ inline HW_ONE(double value);
  __host__ __device__ inline explicit HW_ONE(HW_OTHER value);  // cuda_bf16.h defines both.
  __host__ __device__ inline operator signed char() const;
  __host__ __device__ inline operator unsigned char() const;
  __host__ __device__ operator char() const { return static_cast<signed char>(*this); }
  __host__ __device__ constexpr operator bool() const { return (__x & 0x7fff) != 0; }
#endif

 protected:
  unsigned short __x;
};

struct __align__(4) HW_TWO {
  HW_ONE x, y;

  HW_TWO() = default;
  __host__ __device__ constexpr HW_TWO(const HW_ONE& low, const HW_ONE& high) : x(low), y(high) {}
  __host__ __device__ HW_TWO(const HW_TWO_RAW& raw) : x(HW_ONE_RAW{raw.x}), y(HW_ONE_RAW{raw.y}) {}
  __host__ __device__ operator HW_TWO_RAW() const { return {HW_ONE_RAW(x).x, HW_ONE_RAW(y).x}; }
};

// ---- Bits. ----

HOSTWARP_ANYWHERE unsigned short HW_NAME(__, _as_ushort)(HW_ONE a) { return HW_ONE_RAW(a).x; }
HOSTWARP_ANYWHERE short HW_NAME(__, _as_short)(HW_ONE a) { return HW_ONE_RAW(a).x; }
HOSTWARP_ANYWHERE HW_ONE HW_NAME(__ushort_as_, )(unsigned short bits) { return HW_ONE_RAW{bits}; }
HOSTWARP_ANYWHERE HW_ONE HW_NAME(__short_as_, )(short bits) { return HW_NAME(__ushort_as_, )(bits); }
#define HW_BITS HW_NAME(__, _as_ushort)
#define HW_FROM_BITS HW_NAME(__ushort_as_, )

// ---- To and from other numbers. ----

HOSTWARP_ANYWHERE float HW_NAME(__, 2float)(HW_ONE a) {
  float value;
  HOSTWARP_COMPUTE(value, HW_FORMAT::decode(HW_BITS(a)),
                   "cvt.f32." HW_PTX " %0, %1;" : "=f"(value) : "h"(HW_BITS(a)));
  return value;
}
#define HW_FLOAT HW_NAME(__, 2float)

#define HW_FROM(function, Other, widen, type, constraint, mode, ptxMode)                   \
  HOSTWARP_ANYWHERE HW_ONE function(Other value) {                                         \
    unsigned short bits;                                                                   \
    HOSTWARP_COMPUTE(bits, HW_FORMAT::encode(widen(value), __hostwarp::Rounding::mode),    \
                     "cvt." ptxMode "." HW_PTX "." type " %0, %1;" : "=h"(bits) : constraint(value)); \
    return HW_FROM_BITS(bits);                                                             \
  }
#define HW_INTEGER(name, Integer, type, constraint, mode, ptxMode, whole)                  \
  HW_FROM(HW_NAME(__##name##2, _##mode), Integer, __hostwarp::stickyDouble<decltype(value + 0ll)>, \
          type, constraint, mode, ptxMode)                                                 \
  HOSTWARP_ANYWHERE Integer HW_NAME(__, 2##name##_##mode)(HW_ONE a) {                      \
    Integer value;                                                                         \
    HOSTWARP_COMPUTE(value, __hostwarp::saturated<Integer>(whole(HW_FLOAT(a))),            \
                     "cvt." ptxMode "i." type ".f32 %0, %1;" : "=" constraint(value) : "f"(HW_FLOAT(a))); \
    return value;                                                                          \
  }
#define HW_ROUNDED(mode, ptxMode, whole)                               \
  HW_FROM(HW_NAME(__float2, _##mode), float, double, "f32", "f", mode, ptxMode) \
  HW_INTEGER(short, short, "s16", "h", mode, ptxMode, whole)           \
  HW_INTEGER(ushort, unsigned short, "u16", "h", mode, ptxMode, whole) \
  HW_INTEGER(int, int, "s32", "r", mode, ptxMode, whole)               \
  HW_INTEGER(uint, unsigned, "u32", "r", mode, ptxMode, whole)         \
  HW_INTEGER(ll, long long, "s64", "l", mode, ptxMode, whole)          \
  HW_INTEGER(ull, unsigned long long, "u64", "l", mode, ptxMode, whole)
HW_ROUNDED(rn, "rn", rintf)
HW_ROUNDED(rz, "rz", truncf)
HW_ROUNDED(rd, "rm", floorf)
HW_ROUNDED(ru, "rp", ceilf)
HW_FROM(HW_NAME(__float2, ), float, double, "f32", "f", rn, "rn")
HW_FROM(HW_NAME(__double2, ), double, double, "f64", "d", rn, "rn")
#undef HW_ROUNDED
#undef HW_INTEGER
#undef HW_FROM
#define HW_ROUND HW_NAME(__float2, )

HOSTWARP_ANYWHERE signed char HW_NAME(__, 2char_rz)(HW_ONE a) {
  const int value = HW_NAME(__, 2int_rz)(a);
  return value < -128 ? -128 : value > 127 ? 127 : value;
}
HOSTWARP_ANYWHERE unsigned char HW_NAME(__, 2uchar_rz)(HW_ONE a) {
  const unsigned value = HW_NAME(__, 2uint_rz)(a);
  return value > 255 ? 255 : value;
}

#if HW_CONVERSIONS
#define HW_CONSTRUCT(Other, function) \
  __host__ __device__ inline HW_ONE::HW_ONE(Other value) : HW_ONE(function(value)) {}
#define HW_CAST(Other, function) \
  __host__ __device__ inline HW_ONE::operator Other() const { return function(*this); }
#define HW_CONVERT(Integer, name) \
  HW_CONSTRUCT(Integer, HW_NAME(__##name##2, _rn)) HW_CAST(Integer, HW_NAME(__, 2##name##_rz))
HW_CONSTRUCT(float, HW_ROUND)
HW_CONSTRUCT(double, HW_NAME(__double2, ))
HW_CAST(float, HW_FLOAT)
HW_CAST(signed char, HW_NAME(__, 2char_rz))
HW_CAST(unsigned char, HW_NAME(__, 2uchar_rz))
HW_CONVERT(short, short)
HW_CONVERT(unsigned short, ushort)
HW_CONVERT(int, int)
HW_CONVERT(unsigned, uint)
HW_CONVERT(long, ll)
HW_CONVERT(unsigned long, ull)
HW_CONVERT(long long, ll)
HW_CONVERT(unsigned long long, ull)
#undef HW_CONVERT
#undef HW_CAST
#undef HW_CONSTRUCT
#endif

// ---- Making and taking apart pairs. ----

HOSTWARP_ANYWHERE HW_TWO HW_NAME(make_, 2)(HW_ONE a, HW_ONE b) { return {a, b}; }
HOSTWARP_ANYWHERE HW_TWO HW_NAME(__halves2, 2)(HW_ONE a, HW_ONE b) { return {a, b}; }
HOSTWARP_ANYWHERE HW_TWO HW_NAME(__lows2, 2)(HW_TWO a, HW_TWO b) { return {a.x, b.x}; }
HOSTWARP_ANYWHERE HW_TWO HW_NAME(__highs2, 2)(HW_TWO a, HW_TWO b) { return {a.y, b.y}; }
HOSTWARP_ANYWHERE HW_TWO HW_NAME(__low2, 2)(HW_TWO a) { return {a.x, a.x}; }
HOSTWARP_ANYWHERE HW_TWO HW_NAME(__high2, 2)(HW_TWO a) { return {a.y, a.y}; }
HOSTWARP_ANYWHERE HW_TWO __lowhigh2highlow(HW_TWO a) { return {a.y, a.x}; }
HOSTWARP_ANYWHERE HW_ONE HW_NAME(__low2, )(HW_TWO a) { return a.x; }
HOSTWARP_ANYWHERE HW_ONE HW_NAME(__high2, )(HW_TWO a) { return a.y; }
HOSTWARP_ANYWHERE float __low2float(HW_TWO a) { return HW_FLOAT(a.x); }
HOSTWARP_ANYWHERE float __high2float(HW_TWO a) { return HW_FLOAT(a.y); }
HOSTWARP_ANYWHERE float2 HW_NAME(__, 22float2)(HW_TWO a) { return make_float2(HW_FLOAT(a.x), HW_FLOAT(a.y)); }
HOSTWARP_ANYWHERE HW_TWO HW_NAME(__floats2, 2_rn)(float a, float b) { return {HW_ROUND(a), HW_ROUND(b)}; }
HOSTWARP_ANYWHERE HW_TWO HW_NAME(__float2, 2_rn)(float a) { return HW_NAME(__floats2, 2_rn)(a, a); }
HOSTWARP_ANYWHERE HW_TWO HW_NAME(__float22, 2_rn)(float2 a) { return HW_NAME(__floats2, 2_rn)(a.x, a.y); }

// clang-format on
