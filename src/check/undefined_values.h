// Gives loads their taints, and reports the undefined values that kernels use. The kernel's own
// code carries the taints in between: see compiler/check/taints.h.
#pragma once

#include "check/cluster.h"

namespace hostwarp::check {

class UndefinedValues {
 public:
  explicit UndefinedValues(Cluster& cluster) : cluster_(cluster) {}

  void start() { reads_.clear(); }

  // For a lane whose bytes may be undefined. The page is locked.
  void onRead(const Incident& incident, u32 lane, const Page& page, u32 offset);
  // Those of the event that has just been handled.
  const u32* takeTaints() {
    static constexpr std::array<u32, kWarpSize> kNone{};
    return std::exchange(hasTaints_, false) ? taints_.data() : kNone.data();
  }

  void onUse(const Incident& incident);
  void onWrite(const Incident& incident);

 private:
  struct Read {
    u64 address = 0;
    Origin origin;
  };

  Read readBehind(const Incident& incident, u32 lane, u32 site) const;
  void report(const Incident& incident, u32 lane, u32 site, const Read& read, const char* use);

  Cluster& cluster_;
  // The latest of undefined bytes, by site, rank and thread.
  std::map<std::array<u32, 3>, Read> reads_;
  std::array<u32, kWarpSize> taints_{};
  bool hasTaints_ = false;
};

}  // namespace hostwarp::check
