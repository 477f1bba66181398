// cuRAND's device API, compiled for the host, so that both APIs have one set of generators.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <numbers>

// cpu::withWideVectors() needs all of this inlined, and clang flattens only one level of calls.
#ifdef __clang__
#pragma clang attribute push([[gnu::always_inline]], apply_to = function)
#endif

#include "compiler/source/math/statistical.h"

// The device API's formulas find these before the C library's. Unlike those, they become vector
// code, and give the same bits on every CPU.
namespace __hostwarp {

using hostwarp::math::erfcinv;
using hostwarp::math::exp;
using hostwarp::math::log;
using hostwarp::math::sincospi;

inline float erfcinvf(float x) { return erfcinv(x); }
inline float expf(float x) { return exp(x); }
inline float logf(float x) { return log(x); }
inline float __sinf(float x) { return hostwarp::math::sinpi(x * std::numbers::inv_pi_v<float>); }
inline float __cosf(float x) { return hostwarp::math::cospi(x * std::numbers::inv_pi_v<float>); }

}  // namespace __hostwarp

#define HOSTWARP_RANDOM_HAS_DEVICE_MATH
#define QUALIFIERS inline
#include <hostwarp/random/normal.h>

#ifdef __clang__
#pragma clang attribute pop
#endif
