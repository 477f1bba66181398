// Indexing that the compiler has special ways to run, on seeded random shapes. Each case is one
// function, which the host runs too. Prints what differs.
#include <cuda_runtime.h>

#include <algorithm>
#include <climits>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <random>
#include <vector>

namespace {

constexpr int kThreads = 1024, kWords = 1 << 14, kSeeds = 24;

struct Case {
  const uint32_t* in;
  uint32_t* out;
  int a, b;  // From 1 to 100.
  int any;   // Often at an edge of its range.
};

template <class T>
__host__ __device__ T add(T* place, T value) {
#ifdef __CUDA_ARCH__
  return atomicAdd(place, value);
#else
  const T old = *place;
  *place += value;
  return old;
#endif
}

// The table starts anywhere, so it often crosses a page.
template <class T, unsigned length>
struct Table {
  __host__ __device__ static void run(Case c, int i) {
    const T* table = reinterpret_cast<const T*>(c.in) + c.a * 37 + c.b;
    if (c.in[i] % 7 == 0) return;
    const T value = table[c.in[i] / 7 % length];
    std::memcpy(&c.out[2 * i], &value, sizeof value);
  }
};

// Elements so many apart, from a start of any alignment, at indices of either sign.
template <class T, int step>
struct Gathered {
  __host__ __device__ static void run(Case c, int i) {
    const T* middle = reinterpret_cast<const T*>(c.in + kWords / 2) + c.a;
    if (c.in[i] % 5 == 0) return;
    const T value = middle[ptrdiff_t{int(c.in[i]) % (c.b * 7)} * step];
    std::memcpy(&c.out[2 * i], &value, sizeof value);
  }
};

// Three words are read as one record.
struct Triples {
  __host__ __device__ static void run(Case c, int i) {
    const uint3 value = reinterpret_cast<const uint3*>(c.in + kWords)[-1 - int(c.in[i] % c.a)];
    c.out[i] = value.x + 3 * value.y + 5 * value.z;
  }
};

struct Division {
  __host__ __device__ static void run(Case c, int i) {
    // Multiples of the divisor and their neighbours are the closest calls.
    const unsigned x = c.in[i] - c.in[i] % unsigned(c.any) + i % 3 - 1;
    c.out[i] = x / unsigned(c.any);
    c.out[kThreads + i] = c.any == -1 ? 0 : int(x) / c.any;
    c.out[2 * kThreads + i] = uint16_t(x) % uint16_t(c.any | 1);
    c.out[3 * kThreads + i] = int64_t{x >> 1} / (c.any | 1);
  }
};

struct MirroredWindow {
  __host__ __device__ static void run(Case c, int i) {
    const int width = c.a + 4, x = i % width, y = i / width;
    for (int dy = 0; dy < c.b % 4; ++dy) {
      for (int dx = -2; dx < c.b % 5; ++dx) {
        int u = x + dx < 0 ? -(x + dx) : x + dx;
        if (u >= width) u = 2 * width - 2 - u;
        c.out[i] += c.in[(y + dy) * width + u];
        if (x + dx >= 0) c.out[i] ^= c.in[(y + dy) * width + x + dx] + c.in[y + dy];
      }
    }
  }
};

// The index passes from the largest int to the least, and only the lanes beyond that use it.
struct WrappingIndex {
  __host__ __device__ static void run(Case c, int i) {
    const auto* end = reinterpret_cast<const uint32_t*>(uintptr_t(c.in) + (uintptr_t{4} << 31));
    for (int step = 0; step < c.b % 6; ++step) {
      const int index = int(unsigned(i % c.a) + unsigned(INT_MAX - 9 + step * c.b));
      if (index < 0) c.out[i] += end[index];
    }
  }
};

struct Rejoined {
  __host__ __device__ static void run(Case c, int i) {
    c.out[i] = c.in[i / c.a * (c.b % 8) + i % c.a * (c.b % 3)];
  }
};

// Small whole numbers, so that the order of the sums cannot show.
template <class T>
struct Sums {
  __host__ __device__ static void run(Case c, int i) {
    T* sums = reinterpret_cast<T*>(c.out);
    if (c.in[i] % 64 < unsigned(c.b % 4 * 8)) return;
    add(&sums[c.b + i], T(c.in[i] % 9));
    add(&sums[2000 + i % c.a + c.b], T(c.in[i] % 5));
    add(&sums[3000 + i / c.a], T(c.in[i] % 3));
  }
};

// Only lanes of one warp share a counter, and they take their turns in order.
struct Tickets {
  __host__ __device__ static void run(Case c, int i) {
    if (c.in[i] % 8 == 0) return;
    uint32_t* counters = c.out + kThreads + i / 32 * 32;
    c.out[i] = add(&counters[(i % 32 / (c.a % 20 + 1) + (c.in[i] % 16 == 1)) % 3], c.in[i]);
  }
};

template <class Pattern>
__global__ void kernel(Case c) {
  Pattern::run(c, blockIdx.x * blockDim.x + threadIdx.x);
}

int failures = 0;

template <class Pattern>
void check(const char* name, uint32_t* in, uint32_t* out) {
  for (int seed = 0; seed < kSeeds; ++seed) {
    std::mt19937 random(seed);
    std::generate_n(in, kWords, random);
    std::fill_n(out, kWords, 0);
    const int edges[] = {1, -1, 3, INT_MAX, INT_MIN, int(random() >> seed) | 1};
    Case c{in, out, int(random() % 100 + 1), int(random() % 100 + 1), edges[std::min(seed, 5)]};
    kernel<Pattern><<<kThreads / 128, 128>>>(c);
    const cudaError_t status = cudaDeviceSynchronize();

    std::vector<uint32_t> expected(kWords);
    c.out = expected.data();
    for (int i = 0; i < kThreads; ++i) Pattern::run(c, i);
    if (status == cudaSuccess && std::equal(expected.begin(), expected.end(), out)) continue;
    std::printf("%s differs for seed %d: %s\n", name, seed, cudaGetErrorString(status));
    ++failures;
  }
}

template <class T>
__global__ void fill(T* out, int count) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    const uint32_t words[] = {i * 4U, i * 4U + 1, i * 4U + 2, i * 4U + 3};
    T value;
    std::memcpy(&value, words, sizeof value);
    if (i % 1009 != 0) out[i] = value;
  }
}

// The end of an array so large goes past the caches, wherever whole lines are written.
template <class T>
void checkLargeOutput(int skew) {
  constexpr int kCount = (18 << 20) / sizeof(T) - 5, kWordsInEach = sizeof(T) / 4;
  T* out = nullptr;
  cudaMallocManaged(&out, (kCount + skew) * sizeof(T));
  cudaMemset(out, 0, (kCount + skew) * sizeof(T));
  fill<<<64, 128>>>(out + skew, kCount);
  bool isRight = cudaDeviceSynchronize() == cudaSuccess;
  const auto* words = reinterpret_cast<const uint32_t*>(out + skew);
  for (uint32_t word = 0; isRight && word < kCount * kWordsInEach; ++word) {
    const uint32_t i = word / kWordsInEach;
    isRight = words[word] == (i % 1009 != 0 ? i * 4 + word % kWordsInEach : 0);
  }
  cudaFree(out);
  if (isRight) return;
  std::printf("a large output of %zu-byte elements differs with skew %d\n", sizeof(T), skew);
  ++failures;
}

}  // namespace

#define CHECK(...) check<__VA_ARGS__>(#__VA_ARGS__, in, out)

int main() {
  uint32_t *in = nullptr, *out = nullptr;
  cudaMallocManaged(&in, kWords * sizeof *in);
  cudaMallocManaged(&out, kWords * sizeof *out);
  CHECK(Table<uint8_t, 256>);
  CHECK(Table<uint16_t, 32>);
  CHECK(Table<float, 128>);
  CHECK(Table<uint64_t, 16>);
  CHECK(Table<uint2, 2>);
  CHECK(Table<uint2, 4>);
  CHECK(Table<uint2, 4000>);
  CHECK(Gathered<uint8_t, 1>);
  CHECK(Gathered<uint8_t, 7>);
  CHECK(Gathered<uchar3, 1>);
  CHECK(Gathered<uchar4, 1>);
  CHECK(Gathered<uint16_t, 3>);
  CHECK(Gathered<ushort4, 1>);
  CHECK(Triples);
  CHECK(Division);
  CHECK(MirroredWindow);
  CHECK(WrappingIndex);
  CHECK(Rejoined);
  CHECK(Sums<unsigned>);
  CHECK(Sums<float>);
  CHECK(Sums<double>);
  CHECK(Tickets);
  for (const int skew : {0, 1}) {
    checkLargeOutput<uint32_t>(skew);
    checkLargeOutput<uint4>(skew);
  }
  return failures != 0;
}
