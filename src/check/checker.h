// The checker of `hostwarp run --check`. The runtime tells it of memory here, of the order of
// streams in streams.h, and of work in launch.h and transfer.h.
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
  Checker(Options options, u64 windowBegin, u64 windowBytes);

  abi::Checks checks() const { return hasShadow() ? abi::Checks::All : abi::Checks::Bounds; }
  bool hasShadow() const { return hasShadow_; }
  bool looksFor(Kind kind) const { return options_.kinds.has(kind); }
  bool isInWindow(u64 address) const { return address - windowBegin_ < windowBytes_; }

  // Every block that the runtime takes from a heap, for whatever use.
  void onBlockTaken(u64 begin, u64 bytes, bool isVisibleToHost);
  void onBlockReturned(u64 begin) { regions.removeInternal(begin); }
  // Its parts are handed out by kernels.
  void onDeviceHeapMade(u64 begin) { regions.removeInternal(begin); }

  void onAllocated(Regions::Pointer region);
  // Another process can now read and write these pages, unseen.
  void onShared(u64 begin, u64 bytes);
  void onMalloc(u64 begin, u64 bytes, const std::string& place);  // It failed if `begin` is 0.
  void onFreed(u64 begin);
  // In the current turn of a stream.
  void onFreedInStream(u64 begin, const CallStack& caller);

  // For requests that the runtime refuses.
  void onBadFree(u64 address);
  void onBadTransfer(u64 address, u64 bytes);

  void reportLeak(u64 begin);
  // Returns whether the run is to fail.
  bool finish();

 private:
  const Options options_;
  const bool hasShadow_ = options_.kinds.needShadow();
  const u64 windowBegin_, windowBytes_;

 public:
  Findings findings{options_};
  Regions regions;
  Shadow shadow;
  HostAccesses host{*this};
  RefusedLaunches refusedLaunches{findings};
};

}  // namespace hostwarp::check
