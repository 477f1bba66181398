// Between two barriers a block mostly either fills its shared memory or reads it. Reads cannot race
// with each other, so they are only noted, and entered in shadow memory if a write follows.
#pragma once

#include <vector>

#include "check/cluster.h"

namespace hostwarp::check {

// For a block that is alone in its cluster.
class DeferredReads {
 public:
  // False if the read must be entered now.
  bool defer(const Cluster& cluster, const Incident& incident, Stamp stamp) {
    follow(incident.history);
    if (hasWrites_ || reads_.size() == kMostReads || !isDefined(cluster, incident)) return false;
    reads_.push_back({incident.siteNumber, incident.warp, incident.lanes, u32(addresses_.size()),
                      incident.stride, stamp});
    const u64* first = incident.operands.first;
    addresses_.insert(addresses_.end(), first,
                      first + (incident.stride == abi::kIrregular ? kWarpSize : 1));
    return true;
  }

  // Calls `enter` with the event and the stamp of each read that has been put off.
  template <class Enter>
  void beforeWrite(const History& history, Enter enter) {
    follow(history);
    if (std::exchange(hasWrites_, true)) return;
    abi::Operands operands;
    for (const Read& read : reads_) {
      std::copy_n(&addresses_[read.firstAddress], read.stride == abi::kIrregular ? kWarpSize : 1,
                  operands.first);
      enter(engine::WarpEvent{0, read.site, read.warp, read.lanes, operands, read.stride},
            read.stamp);
    }
  }

 private:
  static constexpr size_t kMostReads = 1 << 14;

  struct Read {
    u32 site, warp, lanes, firstAddress;
    u64 stride;
    Stamp stamp;
  };

  // A barrier orders all reads so far.
  void follow(const History& history) {
    if (floor_ == history.blockFloor()) return;
    floor_ = history.blockFloor();
    reads_.clear();
    addresses_.clear();
    hasWrites_ = false;
  }

  static bool isDefined(const Cluster& cluster, const Incident& incident);

  Tick floor_ = 0;
  bool hasWrites_ = false;
  std::vector<Read> reads_;
  std::vector<u32> addresses_;
};

}  // namespace hostwarp::check
