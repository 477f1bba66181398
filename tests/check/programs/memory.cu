#include "scenario.h"

__global__ void poke(char* bytes, int index) {
  bytes[index] = 1;  // <- one_byte_past far_into_neighbour before_start managed_past host_pointer
}

SCENARIO(one_byte_past, "out-of-bounds") { poke<<<1, 1>>>(undefined<char>(13), 12 + faulty); }

SCENARIO(before_start, "out-of-bounds") { poke<<<1, 1>>>(undefined<char>(64), -faulty); }

SCENARIO(far_into_neighbour, "out-of-bounds") {
  char *first = undefined<char>(100), *second = undefined<char>(100);
  poke<<<1, 1>>>(first, faulty ? second - first + 8 : 8);
}

SCENARIO(managed_past, "out-of-bounds") {
  char* bytes = nullptr;
  cudaMallocManaged(&bytes, 10);
  poke<<<1, 1>>>(bytes, 9 + faulty);
}

SCENARIO(host_pointer, "out-of-bounds") {
  static char onHost[8];
  poke<<<1, 1>>>(faulty ? onHost : undefined<char>(8), 0);
}

__global__ void sumBackwards(const int* end, int count, int* sum) {
  for (int i = 1; i <= count; ++i) *sum += end[-i];  // <- from_end_pointer
}

SCENARIO(from_end_pointer, "out-of-bounds") {
  sumBackwards<<<1, 1>>>(zeros(128) + 128, 128 + faulty, zeros(1));
}

__global__ void fillRows(int** rows, int column) {
  rows[threadIdx.x][column] = 1;  // <- loaded_pointer
}

SCENARIO(loaded_pointer, "out-of-bounds") {
  int* rows[] = {zeros(4), zeros(4)};
  int** onDevice = undefined<int*>(2);
  cudaMemcpy(onDevice, rows, sizeof rows, cudaMemcpyHostToDevice);
  fillRows<<<1, 2>>>(onDevice, 3 + faulty);
}

__device__ int table[8], nextTable[8];

__global__ void lookUp(int index, int* out) {
  nextTable[index % 8] = 1;
  *out = table[index];  // <- variable_past
}

SCENARIO(variable_past, "out-of-bounds") { lookUp<<<1, 1>>>(7 + faulty, zeros(1)); }

__global__ void twoLocalArrays(const int* in, int count, int* out) {
  int low[6], high[6];
  for (int i = 0; i < 6; ++i) low[i] = high[i] = in[i];
  for (int i = 0; i < count; ++i) {
    low[i + in[0]] += i;  // <- local_into_neighbour
    high[in[i] % 6] += i;
  }
  *out = low[in[1]] + high[in[2]];
}

SCENARIO(local_into_neighbour, "out-of-bounds") {
  twoLocalArrays<<<1, 1>>>(zeros(8), 6 + faulty, zeros(1));
}

__global__ void shiftShared(int shift, int* out) {
  __shared__ int before[32], tile[32];
  before[threadIdx.x] = tile[threadIdx.x] = threadIdx.x;
  __syncthreads();
  const int left = tile[(int)threadIdx.x - shift];  // <- shared_before_start
  out[threadIdx.x] = left + before[31 - threadIdx.x];
}

SCENARIO(shared_before_start, "out-of-bounds") { shiftShared<<<1, 32>>>(faulty, zeros(32)); }

__device__ __noinline__ int descend(const int* values, int depth) {
  if (depth == 0) return 0;
  const int own = values[depth];  // <- in_recursion
  return own ^ (descend(values, depth - 1) * descend(values, depth / 2));
}

__global__ void recurse(const int* values, int depth, int* out) { *out = descend(values, depth); }

SCENARIO(in_recursion, "out-of-bounds") { recurse<<<1, 1>>>(zeros(5), 4 + faulty, zeros(1)); }

__global__ void useHeap(int index, int frees, int** keep) {
  int* block = static_cast<int*>(malloc(4 * sizeof(int)));
  *keep = block;
  block[index] = 1;                             // <- heap_past
  for (int i = 0; i < frees; ++i) free(block);  // <- heap_freed_twice
}

SCENARIO(heap_past, "out-of-bounds") { useHeap<<<1, 1>>>(3 + faulty, 1, zeros<int*>(1)); }

SCENARIO(heap_freed_twice, "use-after-free") { useHeap<<<1, 1>>>(0, 1 + faulty, zeros<int*>(1)); }

SCENARIO(copy_too_long, "out-of-bounds") {
  int values[5] = {};
  cudaMemcpy(undefined(4), values, (4 + faulty) * sizeof(int), cudaMemcpyHostToDevice);
}

SCENARIO(freed_twice, "use-after-free") {
  int* values = undefined(4);
  cudaFree(values);
  if (faulty) cudaFree(values);
}

__global__ void touch(int* values) {
  values[threadIdx.x] = 1;  // <- large_block_freed freed_in_stream freed_in_other_stream
}

SCENARIO(large_block_freed, "use-after-free") {
  int* old = undefined(1 << 20);
  cudaFree(old);
  int* fresh = undefined(1 << 20);
  touch<<<1, 32>>>(faulty ? old : fresh);
}

SCENARIO(freed_in_stream, "use-after-free") {
  const cudaStream_t stream = newStream();
  int *old = nullptr, *fresh = nullptr;
  cudaMallocAsync(&old, 128, stream);
  touch<<<1, 32, 0, stream>>>(old);
  cudaFreeAsync(old, stream);
  cudaMallocAsync(&fresh, 128, stream);
  touch<<<1, 32, 0, stream>>>(faulty ? old : fresh);
}

SCENARIO(freed_in_other_stream, "use-after-free") {
  const cudaStream_t user = newStream();
  int* values = nullptr;
  cudaMallocAsync(&values, 128, user);
  touch<<<1, 32, 0, user>>>(values);
  cudaFreeAsync(values, faulty ? newStream() : user);
}

__global__ void addWide(int offset) {
  __shared__ __align__(8) unsigned words[4];
  if (threadIdx.x < 4) words[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(reinterpret_cast<unsigned long long*>(words + offset), 1);  // <- wide_atomic
}

SCENARIO(wide_atomic, "misaligned") { addWide<<<1, 32>>>(faulty ? 1 : 2); }

struct alignas(8) Padded {
  char tag;
  int value;
};

__global__ void setFields(Padded* items, bool setsValue) {
  items[threadIdx.x].tag = 1;
  if (setsValue) items[threadIdx.x].value = 2;
}

__global__ void copyItems(const Padded* from, Padded* to) {
  to[threadIdx.x] = from[threadIdx.x];  // <- padding_is_copied
}

__global__ void addFields(const Padded* items, int* out) {
  const Padded item = items[threadIdx.x];  // <- padding_is_copied
  out[threadIdx.x] = item.tag + item.value;
}

SCENARIO(padding_is_copied, "uninitialized") {
  Padded *first = undefined<Padded>(32), *second = undefined<Padded>(32);
  Padded* third = zeros<Padded>(32);
  setFields<<<1, 32>>>(first, !faulty);
  copyItems<<<1, 32>>>(first, second);
  cudaMemcpy(third, second, 32 * sizeof(Padded), cudaMemcpyDeviceToDevice);
  addFields<<<1, 32>>>(third, zeros(32));
}

__global__ void treeSum(const int* in, int count, int* sum) {
  __shared__ int partial[64];
  const int t = threadIdx.x;
  if (t < count) partial[t] = in[t];
  for (int half = 32; half > 0; half /= 2) {
    __syncthreads();
    if (t < half) partial[t] += partial[t + half];  // <- tree_sum
  }
  if (t == 0) *sum = partial[0];
}

SCENARIO(tree_sum, "uninitialized") { treeSum<<<1, 64>>>(zeros(64), faulty ? 50 : 64, zeros(1)); }

__global__ void scanPartialTile(const int* in, int count, int written, int* out) {
  __shared__ int tile[32];
  const int t = threadIdx.x;
  if (t < count) tile[t] = in[t];
  __syncwarp();
  int sum = reinterpret_cast<volatile int*>(tile)[t];  // <- garbage_is_discarded
  for (int distance = 1; distance < 32; distance *= 2) {
    const int below = __shfl_up_sync(~0u, sum, distance);
    if (t >= distance) sum += below;
  }
  if (t < written) out[t] = sum;
}

SCENARIO(garbage_is_discarded, "uninitialized") {
  scanPartialTile<<<1, 32>>>(zeros(32), 20, 20 + faulty, zeros(32));
}

__global__ void countUp(int* counter) {
  atomicAdd(counter, 1);  // <- counter_not_cleared
}

SCENARIO(counter_not_cleared, "uninitialized") {
  countUp<<<2, 32>>>(faulty ? undefined(1) : zeros(1));
}

__global__ void keepFlagged(const char* flags, int* out) {
  const char flag = flags[threadIdx.x];  // <- flag_decides_branch
  if (flag) out[threadIdx.x] = 1;
}

SCENARIO(flag_decides_branch, "uninitialized") {
  char* flags = undefined<char>(32);
  cudaMemset(flags, 0, 32 - faulty);
  keepFlagged<<<1, 32>>>(flags, zeros(32));
}

__global__ void sumTable(int filled, int* out) {
  int table[16];
  for (int i = 0; i < filled; ++i) table[i] = out[i];
  const int entry = table[threadIdx.x];  // <- local_array
  out[16 + threadIdx.x] = entry + 1;
}

SCENARIO(local_array, "uninitialized") { sumTable<<<1, 16>>>(16 - faulty, zeros(32)); }

__device__ __noinline__ void findFirst(const int* values, int wanted, int* place) {
  for (int i = 7; i >= 0; --i) {
    if (values[i] == wanted) *place = i;
  }
}

__global__ void markFirst(const int* values, int wanted, int* marks) {
  int place;
  findFirst(values, wanted, &place);
  marks[place % 8u] = 1;  // <- result_by_pointer
}

SCENARIO(result_by_pointer, "uninitialized") { markFirst<<<1, 1>>>(zeros(8), faulty, zeros(8)); }

__global__ void sumFrom(int first, int count, const float* in, float* out) {
  float sum;
#pragma unroll 1
  for (int i = first; i < count; ++i) sum = i == 0 ? in[i] : sum + in[i];
  *out = sum;  // <- local_variable
}

SCENARIO(local_variable, "uninitialized") {
  sumFrom<<<1, 1>>>(faulty, 8, zeros<float>(8), zeros<float>(1));
}

__global__ void shareOwn(int owners, int* out) {
  __shared__ int* volatile pointers[32];
  int own = threadIdx.x;
  pointers[threadIdx.x] = &own;
  __syncthreads();
  out[threadIdx.x] = *pointers[threadIdx.x % owners];  // <- another_threads_variable
  __syncthreads();
}

SCENARIO(another_threads_variable, "out-of-bounds") { shareOwn<<<1, 32>>>(32 - faulty, zeros(32)); }

__global__ void twoSteps(const int* __restrict__ in, int* __restrict__ middle, int* out) {
  middle[threadIdx.x] = in[threadIdx.x] + 1;  // <- restrict_aliased
  __syncthreads();
  out[threadIdx.x] = in[63 - threadIdx.x + out[threadIdx.x]];  // <- restrict_aliased
}

SCENARIO(restrict_aliased, "read-only") {
  int* in = zeros(64);
  twoSteps<<<1, 64>>>(in, faulty ? in : zeros(64), zeros(64));
}

// Reading through the read-only cache and then writing, as libraries do in place, is harmless.
__global__ void countAndReread(bool rereads, int* counts, int* out) {
  counts[threadIdx.x] = __ldg(&counts[threadIdx.x]) + 1;  // <- own_write_reread
  if (rereads) out[threadIdx.x] = __ldg(&counts[threadIdx.x + out[threadIdx.x]]);
}

SCENARIO(own_write_reread, "read-only") { countAndReread<<<1, 32>>>(faulty, zeros(32), zeros(32)); }

__global__ void readLastWords(bool usesFourth, int* out) {
  extern __shared__ int4 quads[];
  reinterpret_cast<int*>(quads)[threadIdx.x] = 1;
  __syncthreads();
  const int4 last = quads[1];  // <- widened_load
  out[threadIdx.x] = last.x + last.y + last.z + (usesFourth ? last.w : 0);
}

SCENARIO(widened_load, "uninitialized") { readLastWords<<<1, 7, 28>>>(faulty, zeros(7)); }

template <class Texel>
__global__ void fetchTexels(cudaTextureObject_t texture, int* out) {
  out[threadIdx.x] = tex1Dfetch<Texel>(texture, threadIdx.x);  // <- last_byte_texel last_half_texel
}

// The last texel shares its word with bytes that are not allocated.
template <class Texel>
void fetchPastAllocation(int excess) {
  constexpr int kAllocated = 13;
  cudaResourceDesc resource{cudaResourceTypeLinear};
  resource.res.linear = {zeros<Texel>(kAllocated), cudaCreateChannelDesc<Texel>(),
                         (kAllocated + excess) * sizeof(Texel)};
  const cudaTextureDesc settings{};
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &settings, nullptr);
  fetchTexels<Texel><<<1, 32>>>(texture, zeros(32));
}

SCENARIO(last_byte_texel, "out-of-bounds") { fetchPastAllocation<unsigned char>(faulty); }

SCENARIO(last_half_texel, "out-of-bounds") { fetchPastAllocation<short>(faulty); }
