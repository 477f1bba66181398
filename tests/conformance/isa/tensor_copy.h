// Makes one tensor copy of any form, which a struct describes.
#pragma once

#include "tensor_maps.h"

enum Action { kLoad, kStore, kPrefetch, kPrefetchMap, kLinearLoad, kAdd, kMin, kMax, kInc, kDec, kAnd, kOr, kXor };
enum MapPlace { kInParameter, kInGlobal, kInConstant, kInShared };
enum Field { kAddress, kRank, kBox, kSize, kStride, kStep, kType, kInterleave, kSwizzle, kFill };

struct Edit {
  Field field;
  int dimension;
  u64 value;  // An address counts from the start of the tensor.
};

struct Copy {
  Tensor tensor;
  Action action = kLoad;
  int start[5] = {};
  u16 offsets[3] = {};
  u32 tensor_offset = 0, shared_offset = 0, map_offset = 0;
  MapPlace place = kInParameter;
  int rank = 0;             // Of the instruction, if it is not the map's.
  bool swaps_mode = false;  // A tiled instruction for an im2col map, or the reverse.
  u32 bytes = 0;            // That a load waits for, if not those of the encoded box.
  bool starts_from_zeros = false;
  std::vector<Edit> edits;

  u32 box_bytes() const {
    const Tensor& t = tensor;
    const u32 element = t.interleave ? 16 * t.interleave : t.element_bytes();
    if (t.pixels) return t.pixels * element * (t.interleave ? 1 : t.box[0]);
    u32 total = element;
    for (u32 i = 0; i < t.rank; ++i) {
      const u32 step = i || t.interleave ? t.steps[i] : 1;
      if (!t.interleave || i != t.rank - 2) total *= (t.box[i] + step - 1) / step;
    }
    return total;
  }
};

constexpr u32 kGlobalBytes = 1 << 16, kSharedBytes = 1 << 14;

struct Issue {
  Action action;
  MapPlace place;
  int rank, is_im2col, start[5];
  u16 offsets[3];
  u32 shared_offset, bytes;
};

__constant__ CUtensorMap constant_map;

#define ISSUE(text)                                                                                                  \
  asm volatile(text ::"r"(shared), "l"(map), "r"(i.start[0]), "r"(i.start[1]), "r"(i.start[2]), "r"(i.start[3]),     \
               "r"(i.start[4]), "r"(shared_address(&landed)), "h"(i.offsets[0]), "h"(i.offsets[1]), "h"(i.offsets[2]) \
               : "memory")
#define IMAGE_RANKS(name, before, after, o3, o4, o5)                             \
  if (i.rank == 3) ISSUE(name ".3d" before "[%1, {%2, %3, %4}]" after o3 ";");     \
  if (i.rank == 4) ISSUE(name ".4d" before "[%1, {%2, %3, %4, %5}]" after o4 ";"); \
  if (i.rank == 5) ISSUE(name ".5d" before "[%1, {%2, %3, %4, %5, %6}]" after o5 ";");
#define WITH_OFFSETS(name, before, after) IMAGE_RANKS(name, before, after, ", {%8}", ", {%8, %9}", ", {%8, %9, %10}")
#define ALL_RANKS(name, before, after)                                \
  if (i.rank == 1) ISSUE(name ".1d" before "[%1, {%2}]" after ";");     \
  if (i.rank == 2) ISSUE(name ".2d" before "[%1, {%2, %3}]" after ";"); \
  IMAGE_RANKS(name, before, after, , , )
#define REDUCE(how) ISSUE("cp.reduce.async.bulk.tensor.2d.global.shared::cta." how ".bulk_group [%1, {%2, %3}], [%0];")

__global__ void make_copy(const __grid_constant__ CUtensorMap parameter, const CUtensorMap* global, Issue i, uint4* image) {
  extern __shared__ __align__(1024) uint4 memory[];
  __shared__ CUtensorMap shared_map;
  __shared__ Mbarrier landed;
  for (u32 n = threadIdx.x; n < kSharedBytes / 16; n += blockDim.x) memory[n] = image[n];
  if (threadIdx.x == 0) landed.init(1);
  fence_for_copies();
  __syncthreads();
  if (threadIdx.x == 0) {
    const CUtensorMap* map = i.place == kInParameter ? &parameter : i.place == kInGlobal ? global : i.place == kInConstant ? &constant_map : &shared_map;
    if (i.place == kInGlobal && u64(map) % 128 == 0) asm volatile("fence.proxy.tensormap::generic.acquire.sys [%0], 128;" ::"l"(map) : "memory");
    const u32 shared = shared_address(memory) + i.shared_offset;
    landed.arrive_and_expect(i.bytes);
    switch (i.is_im2col ? -1 - i.action : i.action) {
      case kLoad: ALL_RANKS("cp.async.bulk.tensor", ".shared::cluster.global.tile.mbarrier::complete_tx::bytes [%0], ", ", [%7]") break;
      case kStore: ALL_RANKS("cp.async.bulk.tensor", ".global.shared::cta.bulk_group ", ", [%0]") break;
      case kPrefetch: ALL_RANKS("cp.async.bulk.prefetch.tensor", ".L2.global ", "") break;
      case kPrefetchMap: ISSUE("prefetch.tensormap [%1];"); break;
      case kLinearLoad: ISSUE("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%7];"); break;
      case kAdd: ALL_RANKS("cp.reduce.async.bulk.tensor", ".global.shared::cta.add.bulk_group ", ", [%0]") break;
      case kMin: REDUCE("min"); break;
      case kMax: REDUCE("max"); break;
      case kInc: REDUCE("inc"); break;
      case kDec: REDUCE("dec"); break;
      case kAnd: REDUCE("and"); break;
      case kOr: REDUCE("or"); break;
      case kXor: REDUCE("xor"); break;
      case -1 - kLoad: WITH_OFFSETS("cp.async.bulk.tensor", ".shared::cluster.global.im2col.mbarrier::complete_tx::bytes [%0], ", ", [%7]") break;
      case -1 - kStore: IMAGE_RANKS("cp.async.bulk.tensor", ".global.shared::cta.im2col_no_offs.bulk_group ", ", [%0]", , , ) break;
      case -1 - kPrefetch: WITH_OFFSETS("cp.async.bulk.prefetch.tensor", ".L2.global.im2col ", "") break;
      case -1 - kAdd: IMAGE_RANKS("cp.reduce.async.bulk.tensor", ".global.shared::cta.add.im2col_no_offs.bulk_group ", ", [%0]", , , ) break;
    }
    asm volatile("cp.async.bulk.commit_group;");
    wait_for_stores();
  }
  landed.wait(0);
  __syncthreads();
  for (u32 n = threadIdx.x; n < kSharedBytes / 16; n += blockDim.x) image[n] = memory[n];
}

#define REPLACE(name, type, operands, ...) \
  asm volatile("tensormap.replace.tile." name ".shared::cta.b1024." type " [%0], " operands ";" ::"r"(map), __VA_ARGS__ : "memory")

// Some operands must be constants, so this tries each.
template <int N = 0>
__device__ void replace_field(u32 map, Edit e) {
  const u32 word = e.value;
  if constexpr (N == 0) {
    if (e.field == kAddress) REPLACE("global_address", "b64", "%1", "l"(e.value));
    if (e.field == kRank) REPLACE("rank", "b32", "%1", "r"(word));
  }
  if constexpr (N < 5) {
    if (e.field == kBox && e.dimension == N) REPLACE("box_dim", "b32", "%1, %2", "n"(N), "r"(word));
    if (e.field == kSize && e.dimension == N) REPLACE("global_dim", "b32", "%1, %2", "n"(N), "r"(word));
    if (e.field == kStep && e.dimension == N) REPLACE("element_stride", "b32", "%1, %2", "n"(N), "r"(word));
  }
  if constexpr (N < 4) {
    if (e.field == kStride && e.dimension == N) REPLACE("global_stride", "b64", "%1, %2", "n"(N), "l"(e.value));
    if (e.field == kSwizzle && word == N) REPLACE("swizzle_mode", "b32", "%1", "n"(N));
  }
  if constexpr (N < 3)
    if (e.field == kInterleave && word == N) REPLACE("interleave_layout", "b32", "%1", "n"(N));
  if constexpr (N < 2)
    if (e.field == kFill && word == N) REPLACE("fill_mode", "b32", "%1", "n"(N));
  if (e.field == kType && word == N) REPLACE("elemtype", "b32", "%1", "n"(N));
  if constexpr (N < 12) replace_field<N + 1>(map, e);
}

__global__ void edit_map(CUtensorMap* map, const Edit* edits, int count) {
  __shared__ alignas(128) u32 words[32];
  words[threadIdx.x] = reinterpret_cast<u32*>(map)[threadIdx.x];
  __syncwarp();
  for (int n = 0; n < count && threadIdx.x == 0; ++n) replace_field(shared_address(words), edits[n]);
  __syncwarp();
  asm volatile("tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned [%0], [%1], 128;"
               ::"l"(map), "r"(shared_address(words)) : "memory");
}

struct Memories {
  DeviceArray<u8> global{kGlobalBytes}, shared{kSharedBytes}, map{256};
  DeviceArray<Edit> edits{32};

  // Starts the copy, and does not wait for it.
  void launch(Copy copy) {
    const Tensor& tensor = copy.tensor;
    const u8* start = global + copy.tensor_offset;
    const CUtensorMap encoded = copy.starts_from_zeros ? CUtensorMap{} : tensor.map_of(start);
    auto* placed = reinterpret_cast<CUtensorMap*>(map + copy.map_offset);
    CHECK(cudaMemcpy(placed, &encoded, sizeof encoded, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpyToSymbol(constant_map, &encoded, sizeof encoded));
    if (!copy.edits.empty()) {
      for (Edit& edit : copy.edits) edit.value += edit.field == kAddress ? u64(start) : 0;
      CHECK(cudaMemcpy(edits, copy.edits.data(), copy.edits.size() * sizeof(Edit), cudaMemcpyHostToDevice));
      edit_map<<<1, 32>>>(placed, edits, copy.edits.size());
      copy.place = kInGlobal;
    }
    Issue issue{copy.action, copy.place, copy.rank ? copy.rank : int(tensor.rank), (tensor.pixels != 0) != copy.swaps_mode};
    memcpy(issue.start, copy.start, sizeof issue.start);
    memcpy(issue.offsets, copy.offsets, sizeof issue.offsets);
    issue.shared_offset = copy.shared_offset;
    issue.bytes = copy.bytes ? copy.bytes : copy.action == kLoad ? copy.box_bytes() : 0;
    make_copy<<<1, 64, kSharedBytes>>>(encoded, placed, issue, reinterpret_cast<uint4*>(shared.data()));
  }
};
