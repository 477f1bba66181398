// The interface through which the checker follows the blocks of a launch.
#pragma once

#include <span>

#include "abi/block.h"

namespace hostwarp::engine {

// One event of some lanes of a warp. See abi/check.h.
struct WarpEvent {
  abi::u32 rank, siteNumber, warp, lanes;
  const abi::EventOperands& operands;
  abi::LaneRows rows;

  abi::u64 first(abi::u32 lane) const {
    const abi::u32 row = lane >> rows.shift;
    return operands.first[row] + static_cast<abi::u64>(rows.stride) * (lane - (row << rows.shift));
  }
  abi::u64 second(abi::u32 lane) const { return operands.second[lane]; }
};

// A bulk copy, or one block's share of a multicast. Its addresses are generic.
struct BulkEvent {
  struct Move {
    abi::u64 target, source;
    abi::u32 bytes;
    bool fills;  // Then it has no source.
  };

  abi::u32 firstSite;  // See abi::BulkCopy::Site.
  abi::u32 thread;     // Numbered across the cluster, by abi::kMaxBlockThreads.
  abi::u32 mbarrier;   // Its shared address, if the copy has one.
  abi::u64 origin;     // The start of its tensor or array.
  std::span<const Move> moves;
};

struct ByteRange {
  abi::u64 address, bytes;
};

// An observer follows one cluster at a time, and is called by one thread at a time.
class Observer {
 public:
  virtual ~Observer() = default;

  // Called for each block of a cluster, in order of rank, before any of them runs.
  virtual void onStart(const abi::Block& block) = 0;
  // onEvent() returns each lane's result. It takes a WarpEvent's fields separately, so that they
  // are passed in registers. `warp` is rank * kMostWarps plus the warp's number in its block.
  static constexpr abi::u32 kMostWarps = abi::kMaxBlockThreads / abi::kWarpSize;
  virtual const abi::u32* onEvent(abi::u32 site, abi::u32 warp, abi::u32 lanes,
                                  const abi::EventOperands& operands, abi::LaneRows rows) = 0;
  // Both come before the access. A range is what a thread uses at a site with abi::Site::kBulk.
  virtual void onBulkCopy(const BulkEvent& copy) = 0;
  virtual void onRange(abi::u32 site, abi::u32 thread, ByteRange range) = 0;
  virtual void onFault(abi::Fault fault) = 0;
};

}  // namespace hostwarp::engine
