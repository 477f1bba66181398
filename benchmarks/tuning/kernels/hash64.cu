// A hash of keys of uneven length, in the style of MurmurHash: 64-bit multiplies and rotates.
#include "bench.h"

typedef unsigned long Word;

__host__ __device__ Word turned(Word x, int bits) { return x << bits | x >> (64 - bits); }

__host__ __device__ Word hashOf(GLOBAL const Word* key, int length, Word seed) {
  Word h = seed;
  for (int i = 0; i < length; ++i) {
    h ^= turned(key[i] * 0x9e3779b97f4a7c15ul, 31) * 0xd1342543de82ef95ul;
    h = turned(h, 27) * 5 + 0x3c6ef372;
  }
  h = (h ^ h >> 33) * 0xd6e8feb86659fd93ul;
  h = (h ^ h >> 29) * 0xa0761d6478bd642ful;
  return h ^ h >> 32;
}

// The least of several hashes, as MinHash takes.
__host__ __device__ unsigned signature(GLOBAL const Word* words, GLOBAL const int* start, int key,
                                       int seeds) {
  Word least = ~0ul;
  for (int seed = 0; seed < seeds; ++seed) {
    Word h = hashOf(words + start[key], start[key + 1] - start[key], seed);
    if (h < least) least = h;
  }
  return least % 1000003;
}

#if DEVICE_CODE
__global__ void signKeys(GLOBAL const Word* words, GLOBAL const int* start, GLOBAL unsigned* out,
                         int seeds, int n) {
  int key = blockIdx.x * blockDim.x + threadIdx.x;
  if (key < n) out[key] = signature(words, start, key, seeds);
}
#endif

#if HOST_CODE
void workload(Bench& bench) {
  const int n = bench.pick(500, 500'000, 5'000'000), seeds = 16;
  std::vector<int> starts{0};
  for (int key = 0; key < n; ++key) starts.push_back(starts.back() + 4 + bench.random.below(8));
  const auto keys = bench.random.numbers<Word>(starts.back(), -(1 << 29), 1 << 29);
  auto words = bench.input(keys);
  auto start = bench.input(starts);
  auto out = bench.output<unsigned>(n);

  bench.time([&] { LAUNCH(signKeys, ceilDiv(n, 256), 256, words, start, out, seeds, n); });
  bench.check(out, [&](size_t key) { return signature(keys.data(), starts.data(), key, seeds); },
              {0, 37});
}
#endif
