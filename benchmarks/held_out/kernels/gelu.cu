// GELU after a bias, and its gradient: hyperbolic functions of each element of a wide matrix.
#include "bench.h"

__host__ __device__ float inner(float x) { return 0.7978846f * (x + 0.044715f * x * x * x); }
__host__ __device__ float activation(float x) { return 0.5f * x * (1.0f + tanhf(inner(x))); }
__host__ __device__ float slope(float x) {
  float c = coshf(inner(x));
  return 0.5f * (1.0f + tanhf(inner(x))) +
         0.5f * x / (c * c) * 0.7978846f * (1.0f + 0.134145f * x * x);
}

#if DEVICE_CODE
__global__ void forward(GLOBAL const float* in, GLOBAL const float* bias, GLOBAL float* out,
                        int columns, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = activation(in[i] + bias[i % columns]);
}

__global__ void backward(GLOBAL const float* in, GLOBAL const float* bias, GLOBAL float* gradient,
                         int columns, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) gradient[i] *= slope(in[i] + bias[i % columns]);
}
#endif

#if HOST_CODE
void workload(Bench& bench) {
  const int columns = 3072, n = columns * bench.pick(2, 8192, 81'920);
  const auto xs = bench.random.floats(n, -3, 3), biases = bench.random.floats(columns, -1, 1);
  auto in = bench.input(xs), bias = bench.input(biases), out = bench.output<float>(n);

  bench.needs(16.0 * n);
  bench.time([&] {
    LAUNCH(forward, ceilDiv(n, 128), 128, in, bias, out, columns, n);
    LAUNCH(backward, ceilDiv(n, 128), 128, in, bias, out, columns, n);
  });
  const auto gradient = [&](size_t i) {
    const float x = xs[i] + biases[i % columns];
    return activation(x) * slope(x);
  };
  bench.check(out, gradient, {1e-5, 97});
}
#endif
