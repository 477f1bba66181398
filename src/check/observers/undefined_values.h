// Gives loads their taints, and reports the undefined values that kernels use. The kernel's own
// code carries the taints in between: see compiler/check/taints.h.
#pragma once

#include "check/observers/events.h"

namespace hostwarp::check {

class UndefinedValues {
 public:
  explicit UndefinedValues(CheckedCluster& cluster) : cluster_(cluster) {}

  void start(u32 rank);

  // Selects the sites that may access local memory. For other memory, Accesses calls onRead().
  bool wants(const Site& site) const {
    const abi::Code& code = *cluster_.launch.kernel().code;
    const bool hasKnownArray = site.has(Site::kShared) || site.object || site.bounds;
    return site.has(Site::kLocal) || (!hasKnownArray && (code.localBytes || code.usesStack));
  }
  void on(WhenAccessed, const Incident& incident);
  void on(OnEvents<KernelEvent::UseUndefined>, const Incident& incident);
  void on(OnEvents<KernelEvent::WriteUndefined>, const Incident& incident);

  // A copy uses no value: its target becomes as defined as its source is.
  void onBulkCopy(const engine::BulkEvent& copy);

  // For a lane whose bytes may be undefined. The page is locked.
  void onRead(const Incident& incident, u32 lane, const Page& page, u32 offset);
  // Returns and clears the lanes' taints for the event that has just been handled.
  const u32* takeTaints() {
    static constexpr std::array<u32, kWarpSize> kNone{};
    if (!hasTaints_) return kNone.data();
    hasTaints_ = false;
    return taints_.data();
  }

 private:
  struct Read {
    u64 address = 0;
    Origin origin;
  };

  CheckedCluster::Place localPlaceOf(u32 rank, u64 address);
  Read readBehind(const Incident& incident, u32 lane, u32 site) const;
  void report(const Incident& incident, u32 lane, u32 site, const Read& read, const char* use);

  CheckedCluster& cluster_;
  // The latest read of undefined bytes, by site, rank and thread.
  std::map<std::array<u32, 3>, Read> reads_;
  // Each block's local memory, by rank and page. A page is reset when a new block first uses it.
  struct LocalPage {
    u64 blockKeys = 0;
    Page page;
  };
  std::vector<std::vector<std::unique_ptr<LocalPage>>> locals_;
  std::array<u32, kWarpSize> taints_{};
  bool hasTaints_ = false;
};

}  // namespace hostwarp::check
