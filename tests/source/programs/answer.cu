// Uses each kind of thing that a module holds. answer_v1.module was made from this file.
__device__ int half(int value) { return value / 2; }
__device__ int (*finish)(int) = half;
__constant__ float offsets[2] = {1, 144};

extern "C" __global__ void __launch_bounds__(64) answer(int* out) {
  __shared__ int cells[32];
  cells[threadIdx.x] = threadIdx.x;
  __syncthreads();
  const int last = __shfl_sync(~0u, cells[31 - threadIdx.x], 0);
  if (threadIdx.x == 0) *out = finish(2 * last + 10 + int(sqrtf(offsets[1]) + logf(offsets[0])));
}
