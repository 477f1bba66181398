// Each atomic function of CUDA C++, on every type that has it.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "simt_check.h"

constexpr int kThreads = 96;

template <class T>
__global__ void order_and_bits(T* cells) {
  const T value = T(scramble(threadIdx.x)) * T(0x100000001ull);
  atomicMin(cells + 0, value);
  atomicMax_block(cells + 1, value);
  atomicAnd_system(cells + 2, value | T(0xf0f0f0f0));
  atomicOr(cells + 3, value & T(0x0ff0));
  atomicXor_block(cells + 4, value);
}

__global__ void counters(u32* cells) {
  atomicInc(cells + 0, 10);
  atomicDec(cells + 1, 10);
  atomicSub(cells + 2, threadIdx.x);
  atomicAdd(cells + 3, atomicExch(cells + 4, 7u));
  atomicAdd(cells + 5, atomicCAS(cells + 6, 0, 9) == 0);
  atomicAdd(cells + 7, atomicCAS(reinterpret_cast<u16*>(cells + 8), u16{0}, u16{3}));
}

struct alignas(16) Pair {
  u64 low, high;
};

// The results of the vector forms go unused, and they must happen all the same.
__global__ void reals(float* singles, double* doubles, half2* halves, nv_bfloat16* brains, Pair* pairs) {
  atomicAdd(reinterpret_cast<float4*>(singles), make_float4(1, 2, 3, 4));
  atomicAdd(reinterpret_cast<float2*>(singles + 4), make_float2(0.5f, -1));
  atomicAdd(singles + 6, atomicExch(singles + 7, 2.0f));
  atomicAdd(doubles, 0.25);
  atomicAdd(halves, __floats2half2_rn(1, 2));
  atomicAdd(&halves[1].y, __float2half(4));
  atomicAdd(brains + 1, __float2bfloat16(2));
  atomicCAS(pairs, Pair{0, 0}, Pair{5, 6});
  atomicAdd(doubles + 1, double(atomicExch(pairs + 1, Pair{1, 2}).high));
}

template <class T>
void try_order_and_bits(const char* label) {
  DeviceArray<T> cells(std::vector<T>{T(-5), 5, T(-1), 0, 0});
  order_and_bits<<<1, kThreads>>>(cells.data());
  show(label, cells);
}

int main() {
  try_order_and_bits<int>("int");
  try_order_and_bits<u32>("unsigned");
  try_order_and_bits<s64>("long long");
  try_order_and_bits<u64>("unsigned long long");

  DeviceArray<u32> counts(9), halves(2), brains(1);
  counters<<<1, kThreads>>>(counts);
  show("counters", counts);

  DeviceArray<float> singles(8);
  DeviceArray<double> doubles(2);
  DeviceArray<u64> pairs(4);
  reals<<<1, kThreads>>>(singles, doubles, reinterpret_cast<half2*>(halves.data()),
                         reinterpret_cast<nv_bfloat16*>(brains.data()), reinterpret_cast<Pair*>(pairs.data()));
  show("float", singles);
  show("double", doubles);
  show("half", halves);
  show("bfloat16", brains);
  show("16 bytes", pairs);
}
