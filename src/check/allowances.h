// All that breaks the letter of CUDA's memory model and is let pass, since the GPU gets it right
// and NVIDIA's own libraries count on it. docs/checking.md lists the same. Nothing here looks at a
// name: what holds only for one library belongs in shipped/suppressions.txt.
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

// nvcc makes one vector load of the last words of dynamic shared memory. The bytes past the end are
// undefined, so a use of them is still found.
inline bool isWidenedLoad(const abi::Site& access, const abi::Site& array, u64 offset,
                          u32 arrayBytes) {
  return array.has(abi::Site::kDynamic) && !access.has(abi::Site::kWrites) &&
         access.bytes > sizeof(u64) && offset < arrayBytes;
}

// ---- Conflicts ----

// By what the two accesses are.
bool isHarmless(const Conflict& conflict);
// Like lanes that all store the sum that they have shuffled together. `lanes` make the later
// access.
bool storesSameValue(const Cluster& cluster, const Incident& incident, u32 lanes,
                     const Conflict& conflict);
// Whoever has seen that a counter is complete may read it, or reset it, with a plain access.
bool isSettledByPolling(const Polled& polled, const Conflict& conflict, u64 address);

// ---- Order without a fence ----

// A plain load from an address that an atomic compares with counts as atomic: see Site::kGuesses.
// Every atomic or volatile read acquires, with or without a fence after it: see Handoffs.

// The write tells other blocks that this one's loads before its latest barrier are done.
inline bool raisesFlag(const abi::Site& site, const Cluster::Place& place) {
  return site.event == abi::Event::Write && !place.isShared;
}

// For an atomic or volatile write to memory that the host can see. We cannot see the host poll, so
// it counts as ordered after the whole launch. An atomic of the device's scope is only a result,
// unless the kernel has a fence to go with it.
inline bool signalsHost(const abi::Site& site, const Launch& launch) {
  return site.event == abi::Event::Write || site.has(abi::Site::kHostScope) ||
         launch.traits().hasFence;
}

// Whether the host may touch a byte that pending work has accessed. A kernel that polls a word
// expects the host to write it.
inline bool letsHostTouch(Stamp access, bool hostWrites) {
  return !access.has(Stamp::kWrites) && (!hostWrites || access.has(Stamp::kStrong));
}

}  // namespace hostwarp::check
