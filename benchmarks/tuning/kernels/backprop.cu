// A layer of a perceptron in 16 x 16 blocks: sums down the columns of a tile, then new weights.
#include "bench.h"

#define SIDE 16

#if DEVICE_CODE
__global__ void forward(GLOBAL const float* input, GLOBAL const float* weights,
                        GLOBAL float* partial, int hidden) {
  __shared__ float node[SIDE], product[SIDE][SIDE];
  int x = threadIdx.x, y = threadIdx.y, row = blockIdx.x * SIDE + y;
  if (x == 0) node[y] = input[row];
  __syncthreads();
  product[y][x] = weights[(hidden + 1) * row + x + 1] * node[y];
  __syncthreads();
  for (int span = 2; span <= SIDE; span *= 2) {
    if (y % span == 0) product[y][x] += product[y + span / 2][x];
    __syncthreads();
  }
  if (x == 0) partial[blockIdx.x * hidden + y] = product[0][y];
}

__global__ void adjust(GLOBAL const float* delta, GLOBAL const float* input, GLOBAL float* weights,
                       GLOBAL float* momentum, int hidden) {
  int row = blockIdx.x * SIDE + threadIdx.y, at = (hidden + 1) * row + threadIdx.x + 1;
  float change = 0.3 * delta[threadIdx.x] * input[row] + 0.3 * momentum[at];
  weights[at] += change;
  momentum[at] = change;
}
#endif

#if HOST_CODE
void workload(Bench& bench) {
  const int blocks = bench.pick(4, 40'000, 400'000), n = blocks * SIDE, pitch = SIDE + 1;
  const auto inputs = bench.random.floats(n, 0, 1), deltas = bench.random.floats(SIDE, -1, 1);
  const auto ws = bench.random.floats(n * pitch, -1, 1);
  auto input = bench.input(inputs), delta = bench.input(deltas), weights = bench.inout(ws);
  auto momentum = bench.output<float>(ws.size(), 0), partial = bench.output<float>(n);

  bench.time([&] {
    LAUNCH(forward, blocks, dim3(SIDE, SIDE), input, weights, partial, SIDE);
    LAUNCH(adjust, blocks, dim3(SIDE, SIDE), delta, input, weights, momentum, SIDE);
  });
  const auto sum = [&](size_t i) {
    double total = 0;
    for (size_t row = i / SIDE * SIDE; row < (i / SIDE + 1) * SIDE; ++row)
      total += ws[row * pitch + i % SIDE + 1] * inputs[row];
    return total;
  };
  const auto adjusted = [&](size_t i) {
    return ws[i] + (i % pitch ? 0.3 * deltas[i % pitch - 1] * inputs[i / pitch] : 0);
  };
  bench.check(partial, sum, {1e-5, 7});
  bench.check(weights, adjusted, {1e-5, 7});
}
#endif
