// Compiles a loop for each vector unit, and runs the widest that the CPU has.
#pragma once

namespace hostwarp::libraries {

inline bool hasAvx2() { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"); }
inline bool hasAvx512() {
  return __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
         __builtin_cpu_supports("avx512dq");
}

namespace detail {

template <class Body>
[[gnu::target("avx2,fma,avx512f,avx512vl,avx512bw,avx512dq"), gnu::flatten]] auto withAvx512(
    Body body) {
  return body();
}

template <class Body>
[[gnu::target("avx2,fma"), gnu::flatten]] auto withAvx2(Body body) {
  return body();
}

}  // namespace detail

// Only what is inlined in the body gains. Let it capture by value, or the loop reloads what it
// uses.
template <class Body>
auto withWideVectors(Body body) {
  return hasAvx512() ? detail::withAvx512(body) : hasAvx2() ? detail::withAvx2(body) : body();
}

}  // namespace hostwarp::libraries
