// Between two barriers a block mostly either fills its shared memory or reads it. Reads cannot race
// with each other, so they are only noted, and entered in shadow memory if a write follows.
#pragma once

#include <memory>

#include "check/cluster.h"

namespace hostwarp::check {

// For a block that is alone in its cluster.
class DeferredReads {
 public:
  void start() {
    floor_ = 0;
    forgetDefined();
  }
  void forgetDefined() { defined_ = {}; }

  // False if the read must be entered now.
  [[gnu::always_inline]] bool defer(const CheckedCluster& cluster, const Incident& incident) {
    follow(incident.history);
    if (hasWrites_ || count_ == kMostReads) return false;
    const bool keepsRows = areRowsDefined(incident);
    if (!keepsRows && !keepAddressesIfDefined(cluster, incident)) return false;
    Read& read = log_->reads[count_++];
    read.stamp = Stamp(incident.history.now(), incident.threadOf(0), 0, 0).bits;
    read.site = incident.siteNumber;
    read.lanes = incident.lanes;
    read.rows = std::bit_cast<u64>(keepsRows ? incident.rows : abi::LaneRows());
    // Copy word by word: the kernel has just stored them so, and a wider load would stall.
    read.starts[0] = incident.operands.first[0];
    if (keepsRows && incident.rows.shift != abi::LaneRows::kWholeWarp) {
      for (u32 row = 1; row < abi::LaneRows::kMost; ++row)
        read.starts[row] = incident.operands.first[std::min(row, incident.rows.count() - 1)];
    }
    return true;
  }

  // Calls `enter` with the event and the stamp of each deferred read.
  template <class Enter>
  [[gnu::always_inline]] void beforeWrite(const History& history, Enter enter) {
    follow(history);
    if (!std::exchange(hasWrites_, true) && count_) replay(enter);
  }

 private:
  static constexpr u32 kMostReads = 1 << 14;

  struct Read {
    u64 stamp, rows;
    u32 site, lanes;
    std::array<u32, abi::LaneRows::kMost> starts;  // Unused if the addresses are in Log::addresses.
  };

  struct Log {
    std::array<Read, kMostReads> reads;
    std::array<std::array<u32, kWarpSize>, kMostReads> addresses;
  };
  // Logs are large, and so are kept for the next launch.
  struct Recycle {
    void operator()(Log* log) const;
  };

  // Drops the deferred reads if the block has passed a barrier, which orders them all.
  void follow(const History& history) {
    if (floor_ == history.blockFloor()) return;
    floor_ = history.blockFloor();
    count_ = listed_ = 0;
    hasWrites_ = hasMeasured_ = false;
  }

  template <class Enter>
  [[gnu::noinline]] void replay(Enter enter) const {
    abi::EventOperands operands;
    for (u32 index = 0, listed = 0; index < count_; ++index) {
      const Read& read = log_->reads[index];
      const Stamp stamp(read.stamp);
      const auto rows = std::bit_cast<abi::LaneRows>(read.rows);
      std::copy_n(rows.isListed() ? log_->addresses[listed++].data() : read.starts.data(),
                  rows.count(), operands.first);
      enter(engine::WarpEvent{0, read.site, stamp.warp(), read.lanes, operands, rows},
            Stamp(stamp.tick(), stamp.thread(), 0, read.site));
    }
  }

  [[gnu::always_inline]] bool areRowsDefined(const Incident& incident) const {
    const abi::LaneRows rows = incident.rows;
    if (rows.isListed() || rows.stride < 0) return false;
    const auto holds = [&](u64 start, u32 firstLane, u32 lastLane) {
      const u64 first = static_cast<u32>(start + firstLane * rows.stride);
      return first >= defined_.begin &&
             first + (lastLane - firstLane) * rows.stride + incident.site.bytes <= defined_.end;
    };
    const u64* starts = incident.operands.first;
    if (rows.shift == abi::LaneRows::kWholeWarp)
      return holds(starts[0], lowestLane(incident.lanes), highestLane(incident.lanes));
    for (u32 row = 0; row < rows.count(); ++row) {
      if (!holds(starts[row], 0, (1U << rows.shift) - 1)) return false;
    }
    return true;
  }
  bool keepAddressesIfDefined(const CheckedCluster& cluster, Incident incident);
  void measureDefined(const CheckedCluster& cluster, const Incident& incident, u32 address);

  Tick floor_ = 0;
  bool hasWrites_ = false, hasMeasured_ = false;
  u32 count_ = 0, listed_ = 0;
  struct {
    u32 begin = 0, end = 0;
  } defined_;                          // A range of shared addresses known to be defined.
  std::unique_ptr<Log, Recycle> log_;  // Allocated before `defined_` is first set.
};

}  // namespace hostwarp::check
