#include <cstdio>
#include <cstdlib>

template <class T>
__global__ void overrun(const T* in, T* out) {
  out[threadIdx.x] = in[threadIdx.x];  // Line 6.
}

__global__ void collide(int* out) {
  *out = threadIdx.x;  // Line 10.
}

int main(int argc, char** argv) {
  int *in = nullptr, *out = nullptr;
  cudaMalloc(&in, 29 * sizeof(int));
  cudaMalloc(&out, 32 * sizeof(int));
  for (int launch = 0; launch < 2; ++launch) overrun<<<1, 32>>>(in, out);
  collide<<<1, 2>>>(out);
  std::puts("done");
  return argc > 1 ? std::atoi(argv[1]) : 0;  // Without waiting for the kernels.
}
