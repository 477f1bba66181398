// Groups of whole blocks: one block, a cluster and the grid.
#pragma once

#include "thread_group.h"

namespace cooperative_groups {
namespace __v1 {

// Tiles wider than a warp bring their own shared memory, so this holds nothing.
template <unsigned kMaxThreads = 1024>
struct block_tile_memory {};

class thread_block : public thread_group {
 public:
  struct arrival_token {};

  static HOSTWARP_GROUP void sync() { __barrier_sync(0); }
  HOSTWARP_GROUP arrival_token barrier_arrive() const { return {}; }
  HOSTWARP_GROUP void barrier_wait(arrival_token&&) const { sync(); }

  static HOSTWARP_GROUP unsigned num_threads() { return details::blockThreads(); }
  static HOSTWARP_GROUP unsigned size() { return num_threads(); }
  static HOSTWARP_GROUP unsigned thread_rank() { return details::rankInBlock(); }
  static HOSTWARP_GROUP dim3 group_index() { return blockIdx; }
  static HOSTWARP_GROUP dim3 thread_index() { return threadIdx; }
  static HOSTWARP_GROUP dim3 dim_threads() { return blockDim; }
  static HOSTWARP_GROUP dim3 group_dim() { return blockDim; }

 private:
  friend __device__ thread_block this_thread_block();
  HOSTWARP_GROUP thread_block() : thread_group(Kind::Block) {}
};

HOSTWARP_GROUP thread_block this_thread_block() { return {}; }
template <unsigned kMaxThreads>
HOSTWARP_GROUP thread_block this_thread_block(block_tile_memory<kMaxThreads>&) {
  return this_thread_block();
}

class grid_group : public thread_group {
  using Count = unsigned long long;

 public:
  using arrival_token = unsigned;

  HOSTWARP_GROUP bool is_valid() const { return details::gridWorkspace() != nullptr; }
  HOSTWARP_GROUP arrival_token barrier_arrive() const { return details::arriveInGrid(); }
  HOSTWARP_GROUP void barrier_wait(arrival_token&& token) const { details::awaitGrid(token); }

  static HOSTWARP_GROUP dim3 dim_blocks() { return gridDim; }
  static HOSTWARP_GROUP dim3 group_dim() { return gridDim; }
  static HOSTWARP_GROUP dim3 block_index() { return blockIdx; }
  static HOSTWARP_GROUP Count num_blocks() { return details::volume<Count>(gridDim); }
  static HOSTWARP_GROUP Count block_rank() { return details::flatten<Count>(blockIdx, gridDim); }
  static HOSTWARP_GROUP dim3 dim_threads() {
    return {gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z};
  }
  static HOSTWARP_GROUP dim3 thread_index() {
    return {blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
            blockIdx.z * blockDim.z + threadIdx.z};
  }

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
  static HOSTWARP_GROUP dim3 dim_clusters() { return __clusterGridDimInClusters(); }
  static HOSTWARP_GROUP dim3 cluster_index() { return __clusterIdx(); }
  static HOSTWARP_GROUP Count num_clusters() { return details::volume<Count>(dim_clusters()); }
  static HOSTWARP_GROUP Count cluster_rank() {
    return details::flatten<Count>(cluster_index(), dim_clusters());
  }
#endif

 private:
  friend __device__ grid_group this_grid();
  HOSTWARP_GROUP grid_group() : thread_group(Kind::Grid) {}
};

HOSTWARP_GROUP grid_group this_grid() { return {}; }

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
class cluster_group {
 public:
  struct arrival_token {};

  static HOSTWARP_GROUP arrival_token barrier_arrive() {
    __cluster_barrier_arrive();
    return {};
  }
  static HOSTWARP_GROUP void barrier_wait(arrival_token&& = {}) { __cluster_barrier_wait(); }
  static HOSTWARP_GROUP void sync() { barrier_wait(barrier_arrive()); }

  static HOSTWARP_GROUP dim3 dim_blocks() { return __clusterDim(); }
  static HOSTWARP_GROUP dim3 block_index() { return __clusterRelativeBlockIdx(); }
  static HOSTWARP_GROUP unsigned num_blocks() { return __clusterSizeInBlocks(); }
  static HOSTWARP_GROUP unsigned block_rank() { return __clusterRelativeBlockRank(); }
  static HOSTWARP_GROUP unsigned num_threads() { return num_blocks() * details::blockThreads(); }
  static HOSTWARP_GROUP unsigned size() { return num_threads(); }
  static HOSTWARP_GROUP unsigned thread_rank() {
    return block_rank() * details::blockThreads() + details::rankInBlock();
  }
  static HOSTWARP_GROUP dim3 dim_threads() {
    const dim3 blocks = dim_blocks();
    return {blocks.x * blockDim.x, blocks.y * blockDim.y, blocks.z * blockDim.z};
  }

  static HOSTWARP_GROUP unsigned query_shared_rank(const void* pointer) {
    return __cluster_query_shared_rank(pointer);
  }
  template <class Value>
  static HOSTWARP_GROUP Value* map_shared_rank(Value* pointer, int rank) {
    return static_cast<Value*>(__cluster_map_shared_rank(pointer, rank));
  }
};

HOSTWARP_GROUP cluster_group this_cluster() { return {}; }
#endif

}  // namespace __v1
}  // namespace cooperative_groups
