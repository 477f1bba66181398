// Warps that run at once differ in %smid or %warpid, also when they belong to different kernels.
#include "simt_check.h"

constexpr int kMostMultiprocessors = 512, kMostSlots = 64;

__global__ void hold_slot(int* holders, int* problems) {
  u32 multiprocessor, multiprocessors, slot, slots;
  asm volatile("mov.u32 %0, %%smid; mov.u32 %1, %%nsmid;" : "=r"(multiprocessor), "=r"(multiprocessors));
  asm volatile("mov.u32 %0, %%warpid; mov.u32 %1, %%nwarpid;" : "=r"(slot), "=r"(slots));
  if (threadIdx.x % 32 != 0) return;
  if (multiprocessor >= multiprocessors || slot >= slots) {
    atomicAdd(&problems[0], 1);
    return;
  }
  int* holder = &holders[multiprocessor * kMostSlots + slot];
  if (atomicExch(holder, 1) != 0) atomicAdd(&problems[1], 1);
  __nanosleep(100000);
  atomicExch(holder, 0);
}

int main() {
  DeviceArray<int> holders(kMostMultiprocessors * kMostSlots), problems(2);
  cudaStream_t streams[2];
  for (cudaStream_t& stream : streams) CHECK(cudaStreamCreate(&stream));
  hold_slot<<<300, 96, 0, streams[0]>>>(holders, problems);
  hold_slot<<<100, 1024, 0, streams[1]>>>(holders, problems);
  show("out of range, and held twice", problems);
}
