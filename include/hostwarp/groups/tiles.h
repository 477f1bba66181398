// Tiles: runs of consecutive threads of a block, whose size is a power of two.
#pragma once

#include "blocks.h"
#include "lanes.h"

namespace cooperative_groups {
namespace __v1 {
namespace details {

template <unsigned kSize>
struct TileShape {
  static_assert(kSize >= 1 && kSize <= 1024 && (kSize & (kSize - 1)) == 0,
                "a tile's size must be a power of two, up to 1024");
};

template <unsigned kSize>
class WarpTile : TileShape<kSize>, public LaneGroup<WarpTile<kSize>> {
 public:
  static HOSTWARP_GROUP constexpr unsigned num_threads() { return kSize; }
  static HOSTWARP_GROUP constexpr unsigned size() { return kSize; }
  static HOSTWARP_GROUP unsigned thread_rank() { return lane() % kSize; }

#define HOSTWARP_TILE_SHUFFLE(name, Operand)                                                   \
  template <class Value>                                                                       \
  HOSTWARP_GROUP Value name(Value value, Operand operand) const {                              \
    return moveWords(                                                                          \
        value, [=](unsigned word) { return __##name##_sync(lanes(), word, operand, kSize); }); \
  }
  HOSTWARP_TILE_SHUFFLE(shfl, int)
  HOSTWARP_TILE_SHUFFLE(shfl_up, unsigned)
  HOSTWARP_TILE_SHUFFLE(shfl_down, unsigned)
  HOSTWARP_TILE_SHUFFLE(shfl_xor, unsigned)
#undef HOSTWARP_TILE_SHUFFLE

  template <class Parent>
  HOSTWARP_GROUP WarpTile(const Parent& parent, unsigned groups)
      : LaneGroup<WarpTile>(lanes(), parent.thread_rank() / kSize, groups) {}

 private:
  friend LaneGroup<WarpTile>;

  static HOSTWARP_GROUP unsigned firstLane() { return kSize == 32 ? 0 : lane() / kSize * kSize; }
  static HOSTWARP_GROUP unsigned lanes() { return ~0u >> (32 - kSize) << firstLane(); }
  static HOSTWARP_GROUP unsigned ranksOf(unsigned lanes) { return lanes >> firstLane(); }
};

// Several warps, which meet in shared memory.
template <unsigned kSize>
class WideTile : TileShape<kSize> {
 public:
  static constexpr unsigned kWarps = kSize / 32;

  static HOSTWARP_GROUP constexpr unsigned num_threads() { return kSize; }
  static HOSTWARP_GROUP constexpr unsigned size() { return kSize; }
  static HOSTWARP_GROUP unsigned thread_rank() { return rankInBlock() % kSize; }
  HOSTWARP_GROUP unsigned meta_group_rank() const { return rankInParent_; }
  HOSTWARP_GROUP unsigned meta_group_size() const { return groupsInParent_; }

  static HOSTWARP_GROUP void sync() {
    __syncwarp();
    if (lane() == 0) await(counter(), arrive(counter(), thread_rank() == 0, kWarps));
    __syncwarp();
  }

  // Lane `from` of each warp offers its value, and every thread gets `read(those values)`.
  template <class Value, class Read>
  static HOSTWARP_GROUP Value exchange(Value value, unsigned from, Read read) {
    __shared__ __align__(alignof(Value)) unsigned char bytes[32 * sizeof value];
    Value* offers = reinterpret_cast<Value*>(bytes) + rankInBlock() / kSize * kWarps;
    if (lane() == from) offers[thread_rank() / 32] = value;
    sync();
    value = read(offers);
    sync();
    return value;
  }

  // `rank` is the same in every thread.
  template <class Value>
  HOSTWARP_GROUP Value shfl(Value value, unsigned rank) const {
    return exchange(value, rank % 32, [=](const Value* offers) { return offers[rank / 32]; });
  }
  HOSTWARP_GROUP int any(int vote) const {
    return exchange(__any_sync(~0u, vote), 0, [](const int* votes) {
      int some = 0;
      for (unsigned warp = 0; warp < kWarps; ++warp) some |= votes[warp];
      return some;
    });
  }
  HOSTWARP_GROUP int all(int vote) const { return !any(!vote); }

  template <class Parent>
  HOSTWARP_GROUP WideTile(const Parent& parent, unsigned groups)
      : rankInParent_(parent.thread_rank() / kSize), groupsInParent_(groups) {
    parent.sync();  // An earlier tile of this size may still be at its barrier.
    if (thread_rank() == 0) *counter() = 0;
    parent.sync();
  }

 private:
  static HOSTWARP_GROUP unsigned* counter() {
    __shared__ unsigned counters[1024 / kSize];
    return &counters[rankInBlock() / kSize];
  }

  unsigned rankInParent_, groupsInParent_;
};

template <unsigned kSize>
using Tile = typename std::conditional<kSize <= 32, WarpTile<kSize>, WideTile<kSize>>::type;

// The largest tile that can be cut from a group of this type, or 0 for none.
constexpr unsigned largestPart(const void*) { return 0; }
constexpr unsigned largestPart(const thread_block*) { return 1024; }
template <unsigned kSize>
constexpr unsigned largestPart(const WarpTile<kSize>*) {
  return kSize / 2;
}
template <unsigned kSize>
constexpr unsigned largestPart(const WideTile<kSize>*) {
  return kSize / 2;
}

}  // namespace details

// One with a parent's type is also one without.
template <unsigned kSize, class Parent = void>
class thread_block_tile : public thread_block_tile<kSize, void> {
 public:
  using thread_block_tile<kSize, void>::thread_block_tile;
};

template <unsigned kSize>
class thread_block_tile<kSize, void> : public details::Tile<kSize> {
 public:
  template <class Parent>
  HOSTWARP_GROUP thread_block_tile(const Parent& parent, unsigned groups)
      : details::Tile<kSize>(parent, groups) {}
};

template <unsigned kSize, class Parent>
HOSTWARP_GROUP thread_block_tile<kSize, Parent> tiled_partition(const Parent& parent) {
  static_assert(kSize <= details::largestPart(static_cast<const Parent*>(nullptr)),
                "a tile of fixed size must be part of a block or of a larger tile");
  return {parent, unsigned((parent.num_threads() + kSize - 1) / kSize)};
}

HOSTWARP_GROUP thread_block_tile<1> this_thread() {
  return {details::Partition::of(1u << details::lane()), 1};
}

}  // namespace __v1
}  // namespace cooperative_groups
