// What nvcc builds and clang alone does not.
// clang-format off
#include <cuda_bf16.h>
#include <sm_60_atomic_functions.h>

#include "expect.h"

#define TURNS 3
#define UNROLL #pragma unroll TURNS

__global__ void pragmas() {
#pragma unroll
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
int negated(int value);
__global__ void redeclarations() { result = Redeclared(2).times(3) + Redeclared(negated(4)).next(); }

int onHost() { return 7; }
__host__ __device__ int neverOnDevice() { return onHost(); }

// One with a size is a variable of its own, apart from the launch's shared memory.
extern __shared__ int sized[4];
extern __shared__ int unsized[];
__shared__ dim3 neverConstructed;
__device__ int firstOf(__device__ const int* values) { return values[0]; }
__global__ void qualifiers() {
  __device__ __shared__ int both;
  sized[0] = 1, unsized[0] = 2, both = 4, neverConstructed.x = 8;
  __syncthreads();
  result = firstOf(sized) + unsized[0] + both + neverConstructed.x;
}

__device__ int forgetsToReturn(int value) { result = value; }
__global__ void missingReturn() { forgetsToReturn(3); result += 1; }

enum Small { Zero, One };
template <Small Value> constexpr int kNumberOf = Value;
int gccExtensions(int count) {
  int zeros[count][count] = {{0}};
  void* place = zeros;
  place += 4;
  return zeros[count - 1][count - 1] + kNumberOf<static_cast<Small>(9)> + ((char*)(place + 6) - (char*)zeros);
}

template <class Value> struct Scale { template <int Factor> __device__ static Value by(Value x) { return x * Factor; } };
template <class Value, int Factor>
__global__ void laxStatements(int choice) {
  switch (choice) {
    case 0: int unused = 1; break;
    case 1: result = Scale<Value>::by<Factor>(6);
  }
}

__global__ void betweenSmallFloats() { result = float(__nv_bfloat16(__half(257))) + float(__half(__nv_bfloat16(3))); }

__device__ unsigned long cell = 1;
__global__ void hintedLoads() {
  const unsigned long before = __ldcg(&cell);
  __stwt(&cell, 20);
  result = before + __ldcg(&cell);
}

__device__ int turns, highest;
__global__ void orderedAtomics() {
  __nv_atomic_max(&highest, threadIdx.x, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_BLOCK);
  if (__nv_atomic_fetch_add(&turns, 1, __NV_ATOMIC_ACQ_REL, __NV_THREAD_SCOPE_DEVICE) != 63) return;
  int expected = 64;
  if (__nv_atomic_compare_exchange_n(&turns, &expected, 100, false, __NV_ATOMIC_SEQ_CST, __NV_ATOMIC_RELAXED))
    result = __nv_atomic_load_n(&highest, __NV_ATOMIC_ACQUIRE) + turns;
}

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
  qualifiers<<<1, 1, sizeof(int)>>>();
  expect(15, "qualifiers");
  missingReturn<<<1, 1>>>();
  expect(4, "a missing return");
  result = gccExtensions(5);
  expect(19, "GCC's extensions");
  laxStatements<int, 7><<<1, 1>>>(1);
  expect(42, "lax statements");
  betweenSmallFloats<<<1, 1>>>();
  expect(259, "half and bfloat16");
  hintedLoads<<<1, 1>>>();
  expect(21, "hinted loads");
  orderedAtomics<<<1, 64>>>();
  expect(163, "ordered atomics");
  puts("done");
}
