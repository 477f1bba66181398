// Violations of CUDA's memory model that are not reported, since they work on a GPU and NVIDIA's
// own libraries rely on them. docs/checking.md has the same list. No rule looks at a name: what
// holds only for one library belongs in shipped/suppressions.txt.
#pragma once

#include <unordered_set>

#include "check/cluster.h"
#include "check/races.h"

namespace hostwarp::check {

// The addresses that a block has read with an atomic or volatile access whose result it uses.
class Polled {
 public:
  void add(u64 address) {
    if (std::exchange(latest_, address) != address) all_.insert(address);
  }
  bool covers(u64 address) const;
  bool isEmpty() const { return !latest_; }

 private:
  u64 latest_ = 0;
  std::unordered_set<u64> all_;
};

// nvcc may widen loads of the last words of dynamic shared memory into one vector load that
// overruns. The bytes past the end are undefined, so a use of them is still reported.
inline bool isWidenedLoad(const abi::Site& access, const abi::Site& array, u64 offset,
                          u32 arrayBytes) {
  return array.has(abi::Site::kDynamic) && !access.has(abi::Site::kWrites) &&
         access.bytes > sizeof(u64) && offset < arrayBytes;
}

// ---- Conflicts ----

// Whether the conflict is allowed, judging only by the two accesses' kinds and sites.
bool isHarmless(const Conflict& conflict);
// Whether both writes store the same value, as when all lanes store the result of a warp reduction.
// `lanes` make the later access.
bool storesSameValue(const CheckedCluster& cluster, const Incident& incident, u32 lanes,
                     const Conflict& conflict);
// A block that has polled a counter may then read or reset it with a plain access.
bool isSettledByPolling(const Polled& polled, const Conflict& conflict, u64 address);

// ---- Order without a fence ----

// A plain load that only guesses what an atomic update will find counts as atomic: see
// Site::kGuesses. Every atomic or volatile read acquires, even with no fence after it: see
// Handoffs.

// Whether this atomic or volatile write tells other blocks that the writing block's loads before
// its latest barrier are done.
inline bool raisesFlag(const abi::Site& site, const CheckedCluster::Place& place) {
  return site.event == abi::KernelEvent::Write && !place.isShared;
}

// Whether an atomic or volatile write to host-visible memory is a signal. The host's polling is
// invisible, so after a signal the host counts as ordered after the whole launch. A device-scope
// atomic is a signal only if the kernel also has a fence.
inline bool signalsHost(const abi::Site& site, const CheckedLaunch& launch) {
  return site.event == abi::KernelEvent::Write || site.has(abi::Site::kHostScope) ||
         launch.traits().hasFence;
}

// Whether the host may touch a byte that pending work has accessed. A kernel that polls a word
// expects the host to write it.
inline bool letsHostTouch(Stamp access, bool hostWrites) {
  return !access.has(Stamp::kWrites) && (!hostWrites || access.has(Stamp::kStrong));
}

}  // namespace hostwarp::check
