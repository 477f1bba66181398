// Hashes on the device, and compares with the host. The argument says for how long:
//   brief    one small launch
//   long     one launch, which goes on until standard input ends
//   again    short launches until standard input ends, with forks between them
//   in-place as `again`, with one array as input and output
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>

constexpr unsigned kThreads = 64, kMostBlocks = 1000;

__host__ __device__ unsigned hash(unsigned value, unsigned rounds) {
  for (unsigned round = 0; round < rounds; ++round) value = (value ^ value >> 13) * 0x9e3779b1 + 1;
  return value;
}

struct Item {
  unsigned rounds, hash;
};

__global__ void mix(const Item* in, Item* out, const unsigned* wantedRounds) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x, rounds = *wantedRounds;
  out[index] = {rounds, hash(index + (in[index].rounds == ~0U), rounds)};
}

template <class T>
T* allocate(size_t count) {
  T* pointer = nullptr;
  if (cudaMallocManaged(&pointer, count * sizeof(T)) != cudaSuccess) exit(EXIT_FAILURE);
  for (size_t index = 0; index < count; ++index) pointer[index] = {};
  return pointer;
}

bool hasInputEnded(int milliseconds) {
  pollfd input{STDIN_FILENO, POLLIN};
  return poll(&input, 1, milliseconds) > 0;
}

bool isRight(const Item* items, unsigned blocks) {
  if (cudaDeviceSynchronize() != cudaSuccess) return false;
  for (unsigned block = 0; block < blocks; ++block) {
    const unsigned index = block * kThreads + block % kThreads;
    if (!items[index].rounds || items[index].hash != hash(index, items[index].rounds)) return false;
  }
  return true;
}

bool canFork() {
  const pid_t child = fork();
  if (child == 0) _exit(0);
  int status = 1;
  return waitpid(child, &status, 0) == child && status == 0;
}

int main(int, char** argv) {
  const std::string mode = argv[1];
  Item* out = allocate<Item>(kThreads * kMostBlocks);
  Item* in = mode == "in-place" ? out : allocate<Item>(kThreads * kMostBlocks);
  unsigned* rounds = allocate<unsigned>(1);
  bool right = true;
  if (mode == "long") {
    *rounds = 5'000'000;
    mix<<<kMostBlocks, kThreads>>>(in, out, rounds);
    hasInputEnded(-1);
    *rounds = 1;
    right = isRight(out, kMostBlocks) && out[kThreads * kMostBlocks - 1].rounds == 1;
  } else {
    *rounds = mode == "brief" ? 1 : 2000;
    const unsigned blocks = mode == "brief" ? 9 : 200;
    do {
      mix<<<blocks, kThreads>>>(in, out, rounds);
      right = canFork() && isRight(out, blocks);
    } while (right && mode != "brief" && !hasInputEnded(0));
  }
  puts(right ? "right" : "wrong");
}
