// The checker of `hostwarp run --check`. The runtime reports memory events through this class,
// stream order through streams.h, and work through launch.h and transfer.h.
#pragma once

#include "check/findings.h"
#include "check/host_accesses.h"
#include "check/refused_launches.h"
#include "check/regions.h"
#include "check/shadow.h"

namespace hostwarp::check {

class Checker {
 public:
  // No address in the window is valid unless the checker has been told of it.
  Checker(CheckOptions options, u64 windowBegin, u64 windowBytes);

  abi::Checks checks() const { return hasShadow() ? abi::Checks::All : abi::Checks::Bounds; }
  bool hasShadow() const { return hasShadow_; }
  bool looksFor(FindingKind kind) const { return options_.kinds.has(kind); }
  bool isInWindow(u64 address) const { return address - windowBegin_ < windowBytes_; }

  // Called for every block that the runtime takes from a heap, including those for its own use.
  void onBlockTaken(u64 begin, u64 bytes, bool isVisibleToHost);
  void onBlockReturned(u64 begin) { regions.removeInternal(begin); }
  // The device heap is not a region itself: only the blocks that kernels malloc from it are valid.
  void onDeviceHeapMade(u64 begin) { regions.removeInternal(begin); }

  void onAllocated(MemoryRegions::Pointer region);
  // Another process can now access these pages without this checker's knowledge.
  void onShared(u64 begin, u64 bytes);
  void onMalloc(u64 begin, u64 bytes, const std::string& place);  // `begin` is 0 if malloc failed.
  void onFreed(u64 begin);
  // A stream-ordered free. Takes its place in the order from Turn::current().
  void onFreedInStream(u64 begin, const CallStack& caller);

  // For requests that the runtime refuses.
  void onBadFree(u64 address);
  void onBadTransfer(u64 address, u64 bytes);

  void reportLeak(u64 begin);
  // Returns whether the run is to fail.
  bool finish();

 private:
  const CheckOptions options_;
  const bool hasShadow_ = options_.kinds.needShadow();
  const u64 windowBegin_, windowBytes_;

 public:
  Findings findings{options_};
  MemoryRegions regions;
  Shadow shadow;
  HostAccesses host{*this};
  RefusedLaunches refusedLaunches{findings};
};

}  // namespace hostwarp::check
