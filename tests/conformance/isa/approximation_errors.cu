// The approximate instructions err neither much less nor much more than on the GPU.
// flags: --extended-lambda
#include <cuda_fp16.h>

#include <cmath>

#include "../api_check.h"

constexpr int kCount = 1 << 13;

#define APPLY(instruction)                              \
  [] __device__(float x) {                              \
    asm(instruction " %0, %0;" : "+f"(x));              \
    return x;                                           \
  }

template <class Function>
__global__ void apply(Function function, float* data) {
  float& x = data[blockIdx.x * blockDim.x + threadIdx.x];
  x = function(x);
}

enum Kind { kAbsolute, kRelative };

// Says whether the worst error is within a factor of two of 2^power.
template <class Function>
void measure(const char* label, Function function, double (*exact)(double), double from, double to,
             Kind kind, double power) {
  static float* data = nullptr;
  if (!data) MUST(cudaMallocManaged(&data, kCount * sizeof *data));
  const auto operand = [&](int i) { return float(from + (to - from) * (i + 0.37) / (kCount + 1.3)); };
  for (int i = 0; i < kCount; ++i) data[i] = operand(i);
  apply<<<kCount / 128, 128>>>(function, data);
  MUST(cudaDeviceSynchronize());
  double worst = 0;
  for (int i = 0; i < kCount; ++i) {
    const double wanted = exact(operand(i));
    worst = std::max(worst, std::abs((data[i] - wanted) / (kind == kRelative ? wanted : 1)));
  }
  if (std::abs(std::log2(worst) - power) < 1)
    show(label, "about 2 to the power", power);
  else
    show(label, "unexpectedly 2 to the power", std::log2(worst));
}

int main() {
  const auto sine = APPLY("sin.approx.f32");
  const auto cosine = APPLY("cos.approx.ftz.f32");
  const auto logarithm = APPLY("lg2.approx.f32");
  const auto tangent = APPLY("tanh.approx.f32");
  measure("sin of tiny angles", sine, std::sin, 1e-9, 1e-7, kRelative, 0);
  measure("sin of small angles", sine, std::sin, 1e-3, 1e-2, kRelative, -12.5);
  measure("sin within a turn", sine, std::sin, -6, 6, kAbsolute, -20.5);
  measure("sin of large angles", sine, std::sin, -20000, -10000, kAbsolute, -9);
  measure("cos within a turn", cosine, std::cos, -6, 6, kAbsolute, -20.5);
  measure("cos of large angles", cosine, std::cos, 100, 200, kAbsolute, -15.5);
  measure("lg2 just above 1", logarithm, std::log2, 1.00001, 1.0001, kRelative, -7);
  measure("lg2 just below 1", logarithm, std::log2, 0.99, 0.999, kRelative, -14);
  measure("lg2 of large numbers", logarithm, std::log2, 1e6, 1e9, kAbsolute, -19);
  measure("ex2", APPLY("ex2.approx.f32"), std::exp2, -20, 20, kRelative, -23);
  measure("tanh of small numbers", tangent, std::tanh, 1e-4, 0.03, kRelative, -17);
  measure("tanh", tangent, std::tanh, -5, 5, kRelative, -17);
  measure("rcp", APPLY("rcp.approx.f32"), [](double x) { return 1 / x; }, 1, 9, kRelative, -23);
  measure("sqrt", APPLY("sqrt.approx.f32"), std::sqrt, 1, 9, kRelative, -23);
  measure("rsqrt", APPLY("rsqrt.approx.f32"), [](double x) { return 1 / std::sqrt(x); }, 1, 9,
          kRelative, -23);
  measure("division", [] __device__(float x) { return __fdividef(1.9f, x); },
          [](double x) { return 1.9f / x; }, 1, 9, kRelative, -22.7);
  const auto half_power = [] __device__(float x) {
    unsigned short bits = __half_as_ushort(x);
    asm("ex2.approx.f16 %0, %0;" : "+h"(bits));
    return __half2float(__ushort_as_half(bits));
  };
  measure("ex2 of halves", half_power, [](double x) { return std::exp2(double(float(half(float(x))))); }, -4,
          4, kRelative, -9.8);
}
