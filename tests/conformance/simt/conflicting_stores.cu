// skip: check
// The lanes of one warp store to the same address on purpose. CUDA leaves the winner open, but the
// GPU is steady: it takes 128 bytes' worth of lanes at a time, and the first of each lot wins.
#include "simt_check.h"

template <class T>
__device__ T ticket(int lane) {
  if constexpr (sizeof(T) == 16) return {u32(lane), u32(lane), u32(lane), u32(lane)};
  else return lane;
}

template <class T>
__device__ int first_byte(const T& value) {
  return *reinterpret_cast<const u8*>(&value);
}

constexpr int kPatterns = 7, kSlots = 32;

template <class T>
__device__ __forceinline__ void contest(T* slots, const int* scattered, int count) {
  const int lane = threadIdx.y * blockDim.x + threadIdx.x;
  slots[0 * kSlots] = ticket<T>(lane);
  if (lane % 5 == 3) slots[1 * kSlots] = ticket<T>(lane);
  slots[2 * kSlots + threadIdx.x] = ticket<T>(lane);
  slots[3 * kSlots + threadIdx.y] = ticket<T>(lane);
  slots[4 * kSlots + lane % count] = ticket<T>(lane);
  slots[5 * kSlots + scattered[lane]] = ticket<T>(lane);
  if (scattered[lane] != 2) slots[6 * kSlots + scattered[lane] / 2] = ticket<T>(lane);
}

template <class T>
__global__ void contest_in_both_spaces(T* global, const int* scattered, int count, int* winners) {
  __shared__ T shared[kPatterns * kSlots];
  const int lane = threadIdx.y * blockDim.x + threadIdx.x, lanes = blockDim.x * blockDim.y;
  for (int i = lane; i < kPatterns * kSlots; i += lanes) shared[i] = global[i] = ticket<T>(99);
  __syncthreads();
  contest(global, scattered, count);
  contest(shared, scattered, count);
  __syncthreads();
  for (int i = lane; i < kPatterns * kSlots; i += lanes) winners[i] = 100 * first_byte(shared[i]) + first_byte(global[i]);
}

template <class T>
void run() {
  DeviceArray<int> scattered(random_below<int>(8, 32, 1)), winners(kPatterns * kSlots);
  DeviceArray<T> global(kPatterns * kSlots);
  // More shapes than a kernel is compiled for one by one.
  for (const dim3 block : {dim3(32), dim3(16, 2), dim3(8, 4), dim3(24), dim3(4, 8), dim3(20), dim3(8, 2)}) {
    contest_in_both_spaces<T><<<1, block>>>(global, scattered, 20, winners);
    std::printf("%zu bytes, %u x %u: all lanes %d, ", sizeof(T), block.x, block.y, winners.first());
    show("winners", winners);
  }
}

int main() {
  run<u8>();
  run<u32>();
  run<u64>();
  run<uint4>();
}
