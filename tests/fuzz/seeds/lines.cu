// Two kernels, and calls that are inlined.
__device__ int next(int* counter) { return atomicAdd(counter, 1); }
__global__ void take(int* values) { values[1] = next(values); }
__global__ void clear(int* values) { values[threadIdx.x] = 0; }
