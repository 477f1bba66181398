// Single-precision arithmetic gives one NaN, whose bits programs print, sort and hash. Copies keep theirs.
#include <cmath>
#include <cstring>

#include "simt_check.h"

template <class Real>
struct Pair {
  Real x, y;
};

template <class Compute, class Real>
__global__ void compute(const Pair<Real>* pairs, u64* out) {
  const auto result = Compute::of(pairs[threadIdx.x].x, pairs[threadIdx.x].y, threadIdx.x % 2);
  memcpy(&out[threadIdx.x], &result, sizeof result);
}

template <class Real, class Bits>
Real from_bits(Bits bits) {
  Real real;
  std::memcpy(&real, &bits, sizeof real);
  return real;
}

// Each thread takes one pair. A number is shown as 0.
template <class Compute, class Real>
void show_bits(const char* label) {
  // In double precision PTX leaves open what becomes of a NaN operand.
  const Real payload = sizeof(Real) == 4 ? from_bits<float>(0xffc12345u) : 0;
  DeviceArray<Pair<Real>> pairs({{payload, 2}, {payload, 2}, {0, 0}, {-INFINITY, INFINITY}, {-3, 0.5}});
  DeviceArray<u64> out(pairs.size());
  compute<Compute, Real><<<1, pairs.size()>>>(pairs, out);
  std::printf("%s:", label);
  for (const u64 bits : out.host()) {
    const bool is_nan = bits >> 32 ? std::isnan(from_bits<double>(bits)) : std::isnan(from_bits<float>(u32(bits)));
    std::printf(" %llx", is_nan ? bits : 0);
  }
  std::printf("\n");
}

__device__ float grow(float x, float y, int turns) {
  for (int i = 0; i < turns; ++i) x = x * y + y;
  return x;
}

__global__ void add_atomically(float* sums) { atomicAdd(&sums[threadIdx.x], -INFINITY); }

#define CASES(X)                                                                                             \
  X(a, float, x + y) X(b, float, x / y) X(c, float, -(x * y)) X(d, float, -x) X(e, float, fabsf(x))          \
  X(f, float, fmaf(x, y, y)) X(g, float, sqrtf(x)) X(h, float, rsqrtf(x)) X(i, float, floorf(x))             \
  X(j, float, fmaxf(x, x / y)) X(k, float, __fadd_rz(x, y)) X(l, float, __fdiv_ru(x, y))                     \
  X(m, float, __logf(x)) X(n, float, __sinf(x)) X(o, float, logf(x)) X(p, float, expf(x))                    \
  X(q, float, powf(x, y)) X(r, float, acosf(x)) X(s, float, fmodf(x, y)) X(t, float, double(x / y))          \
  X(u, float, copysignf(x / y, turns - 0.5f)) X(v, float, turns ? x : x / y) X(w, float, grow(x, y, turns)) \
  X(x, float, __uint_as_float(__float_as_uint(x) ^ 0x80000000)) X(y, float, __shfl_xor_sync(31, x / y, 0))   \
  X(z, double, x / y) X(aa, double, -(x / y)) X(ab, double, fabs(x / y)) X(ac, double, sqrt(x))              \
  X(ad, double, log(x)) X(ae, double, acos(x)) X(af, double, float(x / y))

#define DEFINE(name, Real, ...)                                                  \
  struct Case_##name {                                                           \
    __device__ static auto of(Real x, Real y, int turns) { return __VA_ARGS__; } \
  };
CASES(DEFINE)

int main() {
#define SHOW(name, Real, ...) show_bits<Case_##name, Real>(#Real ": " #__VA_ARGS__);
  CASES(SHOW)
  DeviceArray<float> sums({INFINITY, from_bits<float>(0xffc12345u)});
  add_atomically<<<1, 2>>>(sums);
  for (const float sum : sums.host()) std::printf("atomicAdd: %x\n", from_bits<u32>(sum));
}
