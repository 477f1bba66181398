// Local arrays of pointers, which compilers fill from constants, into each kind of memory.
#include "simt_check.h"

__device__ int global_words[8] = {10, 11, 12, 13, 14, 15, 16, 17};
__constant__ int constant_words[8] = {20, 21, 22, 23, 24, 25, 26, 27};
extern __shared__ int dynamic_words[];

struct View {
  int* start;
  int length;
};

__global__ void read_through_tables(int turn, int* out) {
  __shared__ int left[32], right[32];
  int own[8];
  const int lane = threadIdx.x;
  left[lane] = 100 + lane, right[lane] = 200 + lane, dynamic_words[lane] = 300 + lane;
  for (int i = 0; i < 8; ++i) own[i] = 400 + i * turn;
  __syncthreads();

  int* quarters[4] = {left, left + 8, right + 16, right + 24};
  int* const buffers[2] = {dynamic_words + 4, right};
  const int* everywhere[6] = {left + 1, global_words, constant_words + 2, dynamic_words, own, nullptr};
  const View views[3] = {{left + 4, 2}, {right + 8, 3}, {global_words + 1, 4}};
  out[lane] = quarters[(lane + turn) % 4][lane % 8];
  out[32 + lane] = buffers[(lane + turn) % 2][lane / 2];
  out[64 + lane] = everywhere[(lane + turn) % 5][lane % 3];
  const View& view = views[(lane + turn) % 3];
  out[96 + lane] = view.start[view.length];
  out[128 + lane] = quarters[2 + lane % 2] - right;
}

int main() {
  DeviceArray<int> out(160);
  read_through_tables<<<1, 32, 128>>>(1, out);
  const std::vector<int> all = out.host();
  const char* names[] = {"shared", "static and dynamic", "every space", "structs", "distances"};
  for (int row = 0; row < 5; ++row) show(names[row], std::vector<int>(&all[32 * row], &all[32 * row] + 32));
}
