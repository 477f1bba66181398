// Making tensor maps, and the PTX of simple pipelines. A case that includes it links -lcuda.
#pragma once

#include <cuda.h>

#include "simt_check.h"

// The arguments of cuTensorMapEncodeTiled or, if it has pixels, cuTensorMapEncodeIm2col.
struct Tensor {
  int type = CU_TENSOR_MAP_DATA_TYPE_UINT32;
  u32 rank = 2;
  cuuint64_t sizes[6] = {40, 20, 1, 1, 1, 1}, strides[5] = {160};
  u32 box[6] = {8, 4, 1, 1, 1, 1}, steps[6] = {1, 1, 1, 1, 1, 1};
  int interleave = 0, swizzle = 0, promotion = 0, fill = 0;
  u32 pixels = 0;
  int lower[4] = {}, upper[4] = {};

  u32 element_bytes() const { return "\1\2\4\4\10\10\2\4\10\2\4\4\4"[type]; }

  CUresult encode(CUtensorMap* map, const void* address) const {
    const auto t = CUtensorMapDataType(type);
    const auto i = CUtensorMapInterleave(interleave);
    const auto s = CUtensorMapSwizzle(swizzle);
    const auto p = CUtensorMapL2promotion(promotion);
    const auto f = CUtensorMapFloatOOBfill(fill);
    void* start = const_cast<void*>(address);
    if (!pixels) return cuTensorMapEncodeTiled(map, t, rank, start, sizes, strides, box, steps, i, s, p, f);
    return cuTensorMapEncodeIm2col(map, t, rank, start, sizes, strides, lower, upper, box[0], pixels, steps, i, s, p, f);
  }

  CUtensorMap map_of(const void* address) const {
    CUtensorMap map;
    if (const CUresult status = encode(&map, address)) {
      show("FAILED: encoding gave", int(status));
      std::exit(1);
    }
    return map;
  }
};

// Of 32-bit words.
inline Tensor matrix(u32 rows, u32 columns, u32 box_rows, u32 box_columns, int swizzle = 0) {
  Tensor tensor;
  tensor.sizes[0] = columns, tensor.sizes[1] = rows, tensor.strides[0] = 4 * columns;
  tensor.box[0] = box_columns, tensor.box[1] = box_rows, tensor.swizzle = swizzle;
  return tensor;
}

// Three images of 6 x 5 pixels with 8 channels, for a 3 x 3 filter.
inline Tensor images() {
  Tensor tensor{CU_TENSOR_MAP_DATA_TYPE_UINT32, 4, {8, 6, 5, 3, 1, 1}, {32, 192, 960}};
  tensor.pixels = 20;
  tensor.lower[0] = tensor.lower[1] = tensor.upper[0] = tensor.upper[1] = -1;
  return tensor;
}

__device__ inline u32 shared_address(const void* pointer) { return __cvta_generic_to_shared(pointer); }
__device__ inline void fence_for_copies() { asm volatile("fence.proxy.async;" ::: "memory"); }

struct Mbarrier {
  u64 state;

  __device__ void init(u32 count) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(shared_address(this)), "r"(count) : "memory");
    fence_for_copies();
  }
  __device__ void arrive() { asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(shared_address(this)) : "memory"); }
  __device__ void arrive_in_block(u32 rank) {
    asm volatile("{ .reg .b32 theirs; mapa.shared::cluster.u32 theirs, %0, %1;\n"
                 "mbarrier.arrive.release.cluster.shared::cluster.b64 _, [theirs]; }" ::"r"(shared_address(this)), "r"(rank) : "memory");
  }
  __device__ void arrive_and_expect(u32 bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(shared_address(this)), "r"(bytes) : "memory");
  }
  __device__ void wait(u32 parity) {
    asm volatile("{ .reg .pred done; AGAIN: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;\n"
                 "@done bra DONE; bra AGAIN; DONE: }" ::"r"(shared_address(this)), "r"(parity) : "memory");
  }
};

__device__ inline void load_tile(void* tile, const CUtensorMap& map, int x, int y, Mbarrier& landed) {
  asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];"
               ::"r"(shared_address(tile)), "l"(&map), "r"(x), "r"(y), "r"(shared_address(&landed)) : "memory");
}

__device__ inline void store_tile(const CUtensorMap& map, int x, int y, const void* tile) {
  asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3]; cp.async.bulk.commit_group;"
               ::"l"(&map), "r"(x), "r"(y), "r"(shared_address(tile)) : "memory");
}

__device__ inline void wait_until_stores_have_read() { asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory"); }
__device__ inline void wait_for_stores() { asm volatile("cp.async.bulk.wait_group 0;" ::: "memory"); }
