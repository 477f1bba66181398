// Code that counts on a warp's lanes moving together, with neither volatile nor __syncwarp. Each
// kernel mostly gathers, so it would be quicker one lane at a time.
#include "simt_check.h"

__device__ int chase(const int* next, int at) {
  for (int i = 0; i < 12; ++i) at = next[at];
  return at;
}

__global__ void largest_in_block(const int* next, int* out) {
  __shared__ int tile[128];
  tile[threadIdx.x] = chase(next, threadIdx.x) * 37 % 101;
  __syncthreads();
  for (int half = blockDim.x / 2; half > 0; half >>= 1) {
    if (threadIdx.x < half) tile[threadIdx.x] = max(tile[threadIdx.x], tile[threadIdx.x + half]) + 1;
    if (half > warpSize) __syncthreads();
  }
  if (threadIdx.x == 0) *out = tile[0];
}

// Only the launch says whether `from` and `to` are one array.
__global__ void move_up(const int* next, const int* from, int* to) {
  to[threadIdx.x] = from[chase(next, threadIdx.x)];
}

__device__ int variable[64];
__global__ void move_into_variable(const int* next, const int* from) {
  variable[threadIdx.x + 1] = from[chase(next, threadIdx.x)] * 3 + 1;
}

__global__ void clear_then_mark(const int* next, int* marks) {
  marks[threadIdx.x] = 0;
  marks[(chase(next, threadIdx.x) + 5) % 32] = 1 + threadIdx.x;
}

__global__ void take_tickets(const int* next, int* counter, int* tickets) {
  const int first = atomicAdd(&counter[chase(next, threadIdx.x) / 64], 1);
  tickets[threadIdx.x] = first + 100 * atomicAdd(&counter[chase(next, first) / 64], 1);
}

__global__ void print_twice(const int* next) {
  if (threadIdx.x % 16 != 3) return;
  printf("first from %d\n", chase(next, threadIdx.x));
  printf("second from %d\n", threadIdx.x);
}

int main() {
  // An even number of steps leads each thread back to its own index.
  DeviceArray<int> next(values_of<int>(128, [](u32 i) { return i ^ 21; }));
  const auto counting = values_of<int>(64, [](u32 i) { return i; });
  DeviceArray<int> out(64), apart(counting), together(counting), marks(32), counter(2), tickets(32);
  for (int threads : {128, 64, 32, 16, 8, 128}) {
    largest_in_block<<<1, threads>>>(next, out);
    show("largest", out.first());
  }
  move_up<<<1, 32>>>(next, apart, out.data() + 1);
  show("moved between arrays", out.host(32));
  move_up<<<1, 32>>>(next, together, together.data() + 1);
  show("moved within an array", together.host(32));

  int* own = nullptr;
  CHECK(cudaGetSymbolAddress((void**)&own, variable));
  move_into_variable<<<1, 32>>>(next, apart);
  move_into_variable<<<1, 32>>>(next, own);
  CHECK(cudaMemcpy(out, own, 32 * sizeof(int), cudaMemcpyDeviceToDevice));
  show("moved within a variable", out.host(32));

  clear_then_mark<<<1, 32>>>(next, marks);
  show("marks", marks);
  take_tickets<<<1, 32>>>(next, counter, tickets);
  show("tickets", tickets);
  print_twice<<<1, 32>>>(next);
  finish();
}
