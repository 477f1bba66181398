#include <cstdio>

struct Scale {
  int factor, shift;
};

__device__ int square(int number) {
  const int product = number * number;
  return product;  // <- in function
}

__global__ void mirror(const int* in, Scale scale, int* out) {
  __shared__ int row[64];
  const int own = in[threadIdx.x] * scale.factor + scale.shift;
  row[threadIdx.x] = square(own);
  __syncthreads();
  const int mirrored = row[63 - threadIdx.x];
  out[blockIdx.x * 64 + threadIdx.x] = mirrored - own;  // <- after barrier
}

int main() {
  int values[64], *in = nullptr, *out = nullptr;
  for (int i = 0; i < 64; ++i) values[i] = i;
  cudaMalloc(&in, sizeof values);
  cudaMalloc(&out, 2 * sizeof values);
  cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
  mirror<<<2, 64>>>(in, {2, 1}, out);
  cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost);
  std::printf("result %d\n", values[0]);
}
