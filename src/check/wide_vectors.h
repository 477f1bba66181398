// Runs loops over lanes and shadow cells with AVX2, where the processor has it.
#pragma once

namespace hostwarp::check {

template <class Body>
[[gnu::target("avx2,bmi,bmi2,popcnt"), gnu::flatten]] auto runWithAvx2(Body body) {
  return body();
}

template <class Body>
[[gnu::noinline]] auto runPlainly(Body body) {
  return body();
}

// Only code that is inlined into `body` is compiled for AVX2.
template <class Body>
auto withWideVectors(Body body) {
  const bool hasAvx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
  return hasAvx2 ? runWithAvx2(body) : runPlainly(body);
}

}  // namespace hostwarp::check
