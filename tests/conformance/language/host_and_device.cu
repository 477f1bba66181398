// flags: -rdc=true
// What nvcc gives a .cu file beyond plain C++.
#include <cuComplex.h>
#include <math_constants.h>

#include "simt_check.h"

__managed__ int tally = 5;
__managed__ double samples[3] = {1, 2, 3};
static __device__ int hidden = 3;
template <class T>
__device__ T per_type = T(2.5);

__global__ void touch_variables() {
  atomicAdd(&tally, hidden + per_type<int>);
  samples[threadIdx.x] *= per_type<float>;
}

template <class Index>
__device__ u32 flat(const Index& index) {
  return index.z * 100 + index.y * 10 + index.x;
}

__global__ void builtins_are_values(u32* out) {
  const auto thread = threadIdx;
  const dim3 shape = blockDim;
  out[(thread.z * shape.y + thread.y) * shape.x + thread.x] = flat(threadIdx) + 1000 * flat(gridDim);
}

struct Counter {
  int count = 7;
};

// Shared variables are not constructed, whatever their type.
template <int kCount>
__global__ void shared_objects(u32* out) {
  __shared__ Counter first, others[kCount];
  if (threadIdx.x == 0) first.count = 100;
  others[threadIdx.x].count = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = first.count + others[kCount - 1 - threadIdx.x].count;
}

struct Table {
  u32 entries[8];
};

__global__ void parameters_are_copies(Table table, bool flag, u32* out) {
  table.entries[threadIdx.x] += flag;
  out[threadIdx.x] = table.entries[threadIdx.x] + table.entries[(threadIdx.x + 1) % 8];
}

__host__ __device__ float extras(float x) {
  const cuComplex z = cuCdivf(make_cuComplex(x, 1), make_cuComplex(2, CUDART_PI_F));
  return rsqrtf(x) + sinpi(x) + erfinv(x) + normcdfinvf(x) + erfcxf(x) + max(x, 0.5f) + min(2, 3u) + cuCabsf(z);
}

__global__ void extras_on_device(float* out) { *out = extras(*out); }

int main() {
  tally += 10;
  const int four = 4;
  CHECK(cudaMemcpyToSymbol(hidden, &four, sizeof four));
  touch_variables<<<1, 3>>>();
  finish();
  show("managed", std::vector<double>{double(tally), samples[0], samples[2]});

  DeviceArray<u32> out(12), sums(8);
  builtins_are_values<<<1, dim3(2, 3, 2)>>>(out);
  show("positions", out);
  shared_objects<12><<<1, 12>>>(out);
  show("shared objects", out);
  parameters_are_copies<<<1, 8>>>({{1, 2, 3, 4, 5, 6, 7, 8}}, true, sums);
  show("parameters", sums);

  DeviceArray<float> value(std::vector<float>{0.3f});
  extras_on_device<<<1, 1>>>(value);
  std::printf("extra functions: %.4f on the host, %.4f on the device\n", extras(0.3f), value.first());
}
