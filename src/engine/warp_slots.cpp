#include "engine/warp_slots.h"

#include <bit>
#include <map>
#include <mutex>
#include <optional>

namespace hostwarp::engine {
namespace {

using abi::u32;
using abi::u64;

struct Occupancy {
  std::mutex mutex;
  // By device, identified by its host offset, and multiprocessor.
  std::map<std::pair<u64, u32>, u64> taken;
};

// Never destroyed: exit handlers may still launch kernels.
Occupancy& occupancy() {
  static auto* const all = new Occupancy;
  return *all;
}

u64 slotsFrom(u32 first, u32 count) { return ((u64{1} << count) - 1) << first; }

std::optional<u32> findRoom(u64 taken, u32 warps, u32 slots) {
  for (u32 first = 0; first + warps <= slots; ++first)
    if (!(taken & slotsFrom(first, warps))) return first;
  return std::nullopt;
}

}  // namespace

std::unique_ptr<WarpSlots> WarpSlots::take(abi::Block& block) {
  const abi::Launch& launch = *block.launch;
  const u32 warps = (launch.block.volume() + abi::kWarpSize - 1) / abi::kWarpSize;
  const u64 count = launch[abi::Fact::Multiprocessors];
  const u64 number =
      (u64{block.index.z} * launch.grid.y + block.index.y) * launch.grid.x + block.index.x;

  const std::lock_guard lock(occupancy().mutex);
  u64* best = nullptr;
  // Starting at the block's number spreads a grid over all multiprocessors, as on the GPU.
  for (u64 step = 0; step < count && (!best || *best != 0); ++step) {
    const u32 multiprocessor = (number + step) % count;
    u64& taken = occupancy().taken[{launch.hostOffset, multiprocessor}];
    if (best && std::popcount(taken) >= std::popcount(*best)) continue;
    if (const auto first = findRoom(taken, warps, launch[abi::Fact::WarpSlots])) {
      best = &taken;
      block.multiprocessor = multiprocessor;
      block.firstWarpSlot = *first;
    }
  }
  if (!best) return nullptr;
  const u64 own = slotsFrom(block.firstWarpSlot, warps);
  *best |= own;
  return std::unique_ptr<WarpSlots>(new WarpSlots(*best, own));
}

WarpSlots::~WarpSlots() {
  const std::lock_guard lock(occupancy().mutex);
  taken_ &= ~own_;
}

}  // namespace hostwarp::engine
