// The tensor copies that the GPU faults on. Each gets a child, forked before the first CUDA call.
// flags: -gencode=arch=compute_90a,code=compute_90a
// libs: -lcuda
// skip: check
// The faults are deliberate, and the checker would end the program at them.
#include <sys/wait.h>
#include <unistd.h>

#include "tensor_copy.h"

template <class Change>
static void in_child(const char* label, Change change, Tensor tensor = {}) {
  std::fflush(stdout);
  if (fork() == 0) {
    Copy copy{tensor};
    change(copy);
    Memories memories;
    memories.launch(copy);
    std::printf("%s: %s\n", label, cudaGetErrorName(cudaDeviceSynchronize()));
    std::fflush(stdout);
    _exit(0);
  }
  wait(nullptr);
}

#define TILED(label, ...) in_child(label, [](Copy& c) { __VA_ARGS__; })
#define IM2COL(label, ...) in_child(label, [](Copy& c) { __VA_ARGS__; }, images())

int main() {
  TILED("map at a multiple of 64", c.place = kInGlobal, c.map_offset = 64);
  TILED("map at a multiple of 16", c.place = kInGlobal, c.map_offset = 16);
  TILED("prefetch of that map", c.action = kPrefetchMap, c.place = kInGlobal, c.map_offset = 16);
  TILED("map in shared memory", c.place = kInShared);
  TILED("map of zeros", c.starts_from_zeros = true);
  TILED("shared address at a multiple of 64", c.shared_offset = 64);
  TILED("box beyond shared memory", c.shared_offset = kSharedBytes - 128, c.tensor.box[0] = 32, c.tensor.box[1] = 20);
  TILED("wrong rank", c.rank = 3);
  TILED("prefetch from the middle of 16 bytes", c.action = kPrefetch, c.start[0] = 1);
  TILED("store at a negative coordinate", c.action = kStore, c.start[1] = -1);
  TILED("minimum of floats", c.action = kMin, c.tensor.type = CU_TENSOR_MAP_DATA_TYPE_FLOAT32);
  TILED("size of 2^31", c.tensor.sizes[1] = 1ull << 31);
  TILED("size above 2^31", c.tensor.sizes[1] = (1ull << 31) + 1);
  TILED("edited to a row of 12 bytes", c.edits = {{kBox, 0, 3}});
  TILED("edited to a row wider than the swizzle", c.edits = {{kSwizzle, 0, 1}, {kBox, 0, 16}});
  TILED("edited to a misaligned address", c.edits = {{kAddress, 0, 8}});
  TILED("edited to fill integers with NaN", c.edits = {{kFill, 0, 1}});
  TILED("linear copy to a multiple of 8", c.action = kLinearLoad, c.place = kInGlobal, c.start[0] = c.bytes = 32, c.shared_offset = 8);
  IM2COL("tiled instruction", c.swaps_mode = true);
  IM2COL("corner outside its box", c.start[1] = 5);
  IM2COL("store with padding", c.action = kStore);
}
