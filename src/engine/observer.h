// What follows the blocks of a checked launch.
#pragma once

#include "abi/block.h"

namespace hostwarp::engine {

// One event of some lanes of a warp. See abi/check.h.
struct WarpEvent {
  abi::u32 rank, siteNumber, warp, lanes;
  const abi::Operands& operands;
  abi::Rows rows;

  abi::u64 first(abi::u32 lane) const {
    const abi::u32 row = lane >> rows.shift;
    return operands.first[row] + static_cast<abi::u64>(rows.stride) * (lane - (row << rows.shift));
  }
  abi::u64 second(abi::u32 lane) const { return operands.second[lane]; }
};

// It sees one cluster at a time, and is called by one thread at a time.
class Observer {
 public:
  virtual ~Observer() = default;

  // Called for each block of a cluster, in order of rank, before any of them runs.
  virtual void onStart(const abi::Block& block) = 0;
  // Returns each lane's result. It takes the parts of a WarpEvent, few enough to be in registers.
  // `warp` counts on from block to block of the cluster, by kMostWarps.
  static constexpr abi::u32 kMostWarps = abi::kMaxBlockThreads / abi::kWarpSize;
  virtual const abi::u32* onEvent(abi::u32 site, abi::u32 warp, abi::u32 lanes,
                                  const abi::Operands& operands, abi::Rows rows) = 0;
  virtual void onFault(abi::Fault fault) = 0;
};

}  // namespace hostwarp::engine
