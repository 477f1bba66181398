// Enters a cluster's accesses in shadow memory, and orders its threads by their atomics and fences.
#pragma once

#include <unordered_map>

#include "check/barriers.h"
#include "check/deferred_reads.h"
#include "check/races.h"
#include "check/undefined_values.h"

namespace hostwarp::check {

class Accesses {
 public:
  Accesses(Cluster& cluster, Barriers& barriers, UndefinedValues& undefined)
      : cluster_(cluster), barriers_(barriers), undefined_(undefined) {}

  void start(u32 rank);

  void onAccess(const Incident& incident);
  void onAcquire(const Incident& incident);
  void onFence(const Incident& incident);
  void onFree(const Incident& incident, u32 lane, const Region& region);

 private:
  // Lanes that all have one address, or that follow each other and have addresses that do.
  struct Group {
    u32 lanes;
    u64 address;
    bool isDense;
  };

  struct BlockState {
    std::unordered_map<u64, Clock> released;  // To this block alone, by global address.
    std::array<u64, 8> polled{};              // The latest addresses that it has acquired from.
    size_t polls = 0;
  };

  template <class Visit>
  static void forEachGroup(const Incident& incident, Visit visit);
  void enterAll(const Incident& incident, Stamp stamp);
  void enter(const Incident& incident, const Group& group, Stamp stamp);
  void release(const Incident& incident, u32 lanes, u64 address, const Cluster::Place& place);
  void reportConflicts(const Incident& incident, u64 pageAddress);
  bool writesSameValue(const Incident& incident, u32 lanes, const Conflict& conflict) const;
  bool isSettledByPolling(u32 rank, const Conflict& conflict, u64 address) const;

  Cluster& cluster_;
  Barriers& barriers_;
  UndefinedValues& undefined_;
  std::vector<BlockState> blocks_;
  std::vector<Conflict> conflicts_;
  DeferredReads deferred_;
};

}  // namespace hostwarp::check
