// Launches three of its four long kernels, the last with another block than the others.
#include <cstdio>

template <unsigned Stage>
__host__ __device__ unsigned scramble(unsigned value) {
#pragma unroll
  for (unsigned round = 0; round < 100; ++round) value = (value ^ value >> 13) * 0x9e3779b1 + Stage;
  return value;
}

template <unsigned Stage>
__global__ void stage(unsigned* values) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  values[index] = scramble<Stage>(values[index]);
}

int main(int count, char**) {
  constexpr unsigned kCount = 128;
  unsigned* values = nullptr;
  if (cudaMallocManaged(&values, kCount * sizeof(unsigned)) != cudaSuccess) return 1;
  for (unsigned index = 0; index < kCount; ++index) values[index] = index;
  stage<1><<<2, kCount / 2>>>(values);
  if (count > 1) stage<2><<<2, kCount / 2>>>(values);
  stage<3><<<2, kCount / 2>>>(values);
  stage<4><<<4, kCount / 4>>>(values);
  bool right = cudaDeviceSynchronize() == cudaSuccess;
  for (unsigned index = 0; index < kCount; ++index)
    right &= values[index] == scramble<4>(scramble<3>(scramble<1>(index)));
  puts(right ? "right" : "wrong");
}
