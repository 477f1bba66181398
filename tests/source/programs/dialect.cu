// What nvcc builds and clang alone does not. Prints the name of each part that gives a wrong value.
// clang-format off
#include <cstdio>

__managed__ int result;

void expect(int value, const char* part) {
  if (cudaDeviceSynchronize() != cudaSuccess || result != value) printf("%s: %d\n", part, result);
  result = 0;
}

#define TURNS 3
#define UNROLL #pragma unroll TURNS

__global__ void pragmas() {
  UNROLL
  for (int turn = 1; turn <= TURNS; ++turn) result += turn;
#pragma unroll
  if (result > 0) result += 10;
}

struct Lanes {
  __device__ static int own() {
    int lane;
    asm("mov.u32 %0, %laneid;" : "=r"(lane));
    return lane;
  }
};

__global__ void statements() {
  int difference, thread;
  asm("mov.u32 %0, %%tid.x;" : "=r"(thread));
  asm("sub.s32 %0, %1, %2;" : "=r"(difference) : "r"(thread) "r"(Lanes::own()));
  atomicAdd(&result, difference);
}

template <class Count>
__global__ void count() { atomicAdd(&result, Count(blockDim.y)); }

struct Bits { int value; };
template <class Count> int operator<<(Bits bits, Count count) { return bits.value << count; }

void launches() {
  count<int><<<{2}, {3, 4}>>>();
  expect(96, "braced shapes");
  count<int> << <static_cast<int>(2.5), dim3(1, 8 >> 1) >> > ();
  expect(32, "spaced brackets");
  [] { count<int> << <1, {1, 3}>> >(); }();
  expect(9, "both, in a lambda");
  result = operator<< <int>(Bits{3}, 2);
  expect(12, "no launch");
}

constexpr int warpSize = 32;
__global__ void ownWarpSize() { int lanes[warpSize] = {}; result = sizeof lanes; }

struct Late;
template <int Extra> __device__ int plus(const Late& late) { return late.value + Extra; }
struct Late { int value; };
__global__ void lateType() { result = plus<2>({5}); }

// If a constructor or a destructor ran, it would show in the result.
template <class Value>
struct Cell {
  __device__ Cell() { atomicAdd(&result, 1000); }
  __device__ ~Cell() { atomicAdd(&result, 1000); }
  Value value;
};
#define SHARED_CELL(name) __shared__ Cell<int> name

template <class Value>
__global__ void sharedObjects() {
  __shared__ Cell<Value> pair[2], single, neverCompleted;
  SHARED_CELL(inside);
  if (threadIdx.x == 0) pair[1].value = 1, single.value = 2, inside.value = 4;
  __syncthreads();
  const auto sum = [] { return pair[1].value + single.value + inside.value; };
  if (threadIdx.x == 40) atomicAdd(&result, sum());
}

struct Redeclared {
  __host__ __device__ explicit Redeclared(int start);
  template <class Factor> __host__ __device__ int times(Factor factor) const;
  int next() const;
  int value;
};
Redeclared::Redeclared(int start) : value(start) {}
template <class Factor> int Redeclared::times(Factor factor) const { return value * factor; }
__host__ __device__ int Redeclared::next() const { return value + 1; }
__device__ int negated(int value);
__host__ __device__ int negated(int value) { return -value; }
__global__ void redeclarations() { result = Redeclared(2).times(3) + Redeclared(negated(4)).next(); }

int onHost() { return 7; }
__host__ __device__ int neverOnDevice() { return onHost(); }

int main() {
  pragmas<<<1, 1>>>();
  expect(16, "pragmas");
  statements<<<1, 34>>>();
  expect(64, "asm statements");
  launches();
  ownWarpSize<<<1, 1>>>();
  expect(128, "warpSize");
  lateType<<<1, 1>>>();
  expect(7, "late type");
  sharedObjects<short><<<1, 64>>>();
  expect(7, "shared objects");
  redeclarations<<<1, 1>>>();
  expect(Redeclared(1).times(3), "redeclarations");
  result = neverOnDevice();
  expect(7, "a call to the host");
  puts("done");
}
