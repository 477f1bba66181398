// Compiles a loop for each vector unit, and runs the widest that the CPU has.
#pragma once

namespace hostwarp::cpu {

// 128, 256 or 512.
inline unsigned vectorBits() {
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
      !__builtin_cpu_supports("bmi2"))
    return 128;
  const bool hasAvx512 = __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
                         __builtin_cpu_supports("avx512dq");
  return hasAvx512 ? 512 : 256;
}

// OpenBLAS's name for its best kernels here. It may be asked before any constructor has run.
inline const char* blasKernels() {
  __builtin_cpu_init();
  const unsigned bits = vectorBits();
  return bits == 512 ? "SkylakeX" : bits == 256 ? "Haswell" : "Nehalem";
}

namespace detail {

template <class Body>
[[gnu::target("avx2,fma,bmi,bmi2,popcnt,avx512f,avx512vl,avx512bw,avx512dq"), gnu::flatten]] auto
with512Bits(Body body) {
  return body();
}

template <class Body>
[[gnu::target("avx2,fma,bmi,bmi2,popcnt"), gnu::flatten]] auto with256Bits(Body body) {
  return body();
}

template <class Body>
[[gnu::noinline]] auto with128Bits(Body body) {
  return body();
}

}  // namespace detail

// Only what is inlined in the body gains. Let it capture by value, or the loop reloads what it
// uses.
template <unsigned kMostBits = 512, class Body>
auto withWideVectors(Body body) {
  const unsigned bits = vectorBits();
  if constexpr (kMostBits >= 512) {
    if (bits == 512) return detail::with512Bits(body);
  }
  return bits >= 256 ? detail::with256Bits(body) : detail::with128Bits(body);
}

}  // namespace hostwarp::cpu
