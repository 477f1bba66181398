// Enters a cluster's accesses in shadow memory, which finds races and undefined bytes.
#pragma once

#include "check/observers/barriers.h"
#include "check/observers/deferred_reads.h"
#include "check/observers/groups.h"
#include "check/observers/handoffs.h"
#include "check/observers/undefined_values.h"
#include "check/races.h"
#include "check/run_lists.h"

namespace hostwarp::check {

class Accesses {
 public:
  Accesses(CheckedCluster& cluster, Barriers& barriers, const Handoffs& handoffs,
           UndefinedValues& undefined)
      : cluster_(cluster), barriers_(barriers), handoffs_(handoffs), undefined_(undefined) {}

  void start(u32) { deferred_.start(); }

  static bool wants(const Site& site) { return !site.has(Site::kLocal); }
  void on(WhenAccessed, const Incident& incident);
  void on(const Incident& incident, ByteRange range);
  void on(OnEvents<KernelEvent::WriteUndefined>, const Incident&) { deferred_.forgetDefined(); }

  // Nearly all of the checker's time goes to a few kinds of site, so each has a fast path.
  enum class Route { General, Input, Deferred, SharedWordWrite, WordRead, WordWrite, Count };
  Route routeFor(u32 site) const;
  template <Route>
  void take(const Incident& incident);

  void free(const Incident& incident, u32 lane, const MemoryRegion& region);

 private:
  void readInput(const Incident& incident);
  u32 markInputs(Incident incident, u32 lanes);
  InputMarks* marksAt(const History& history, u64 address) const;

  template <bool IsPrivate, bool Writes>
  void listWords(const Incident& incident, Stamp stamp);
  template <bool IsPrivate, bool Writes>
  bool tryToList(const Incident& incident, const LaneGroup& group, Stamp stamp);

  // Takes the incident by value, so that the fast paths can keep theirs in registers.
  void enterLanes(Incident incident, u32 lanes, Stamp stamp);
  void enterDeferred(const engine::WarpEvent& read, Stamp stamp);
  [[gnu::always_inline]] void enterDeferredBeforeWrite(const Incident& write) {
    deferred_.beforeWrite(write.history, [&](const engine::WarpEvent& read, Stamp earlier) {
      enterDeferred(read, earlier);
    });
  }
  u32 lanesThatAddNews(const Incident& incident, u32 lanes, Stamp stamp) const;
  void enter(const Incident& incident, const LaneGroup& group, const CheckedCluster::Place& place,
             Stamp stamp);
  void trackDefinedness(const Incident& incident, const LaneGroup& group,
                        const CheckedCluster::Place& place, u32 bytes);
  void reportConflicts(const Incident& incident, u32 lanes, u64 pageAddress);

  CheckedCluster& cluster_;
  Barriers& barriers_;
  const Handoffs& handoffs_;
  UndefinedValues& undefined_;
  std::vector<Conflict> conflicts_;
  DeferredReads deferred_;
};

// ---- The fast paths, which are inlined into the event handlers ----

template <Accesses::Route R>
[[gnu::always_inline]] inline void Accesses::take(const Incident& incident) {
  if constexpr (R == Route::Input) {
    readInput(incident);
  } else if constexpr (R == Route::Deferred) {
    if (deferred_.defer(cluster_, incident)) return;
    if (incident.site.bytes != kWordBytes)
      return enterLanes(incident, incident.lanes, stampOf(incident));
    listWords<true, false>(incident, stampOf(incident, 0));
  } else if constexpr (R == Route::SharedWordWrite) {
    enterDeferredBeforeWrite(incident);
    listWords<true, true>(incident, stampOf(incident, Stamp::kWrites));
  } else if constexpr (R == Route::WordRead || R == Route::WordWrite) {
    constexpr bool kWrites = R == Route::WordWrite;
    listWords<false, kWrites>(incident, stampOf(incident, kWrites ? u64{Stamp::kWrites} : 0));
  } else {
    enterLanes(incident, incident.lanes, stampOf(incident));
  }
}

// The page's input marks, or null unless this launch has already opened them.
[[gnu::always_inline]] inline InputMarks* Accesses::marksAt(const History& history,
                                                            u64 address) const {
  const Page* page = cluster_.checker.shadow.pageAt(address);
  InputMarks* marks = page ? page->inputs() : nullptr;
  return marks && marks->isOpenTo(history.operation()) ? marks : nullptr;
}

[[gnu::always_inline]] inline void Accesses::readInput(const Incident& incident) {
  u32 left = 0;
  const u32 scattered =
      forEachLargeGroup(incident, [&](const LaneGroup& group) __attribute__((always_inline)) {
        const u32 offset = group.address % Page::kBytes, bytes = group.span(incident.site);
        InputMarks* marks = marksAt(incident.history, group.address);
        if (!marks || offset + bytes > Page::kBytes || group.hasGaps()) {
          left |= group.lanes;
        } else {
          marks->mark(offset, bytes, incident.siteNumber);
        }
      });
  left |= scattered;
  if (left && (left = markInputs(incident, left))) enterLanes(incident, left, stampOf(incident));
}

template <bool IsPrivate, bool Writes>
[[gnu::always_inline]] inline void Accesses::listWords(const Incident& incident, Stamp stamp) {
  u32 left = 0;
  const u32 scattered =
      forEachLargeGroup(incident, [&](const LaneGroup& group) __attribute__((always_inline)) {
        if (!tryToList<IsPrivate, Writes>(incident, group, stamp)) left |= group.lanes;
      });
  if (left | scattered) enterLanes(incident, left | scattered, stamp);
}

// The fast path of enter(). Returns false if there may be anything to set up or to report.
template <bool IsPrivate, bool Writes>
[[gnu::always_inline]] inline bool Accesses::tryToList(const Incident& incident,
                                                       const LaneGroup& group, Stamp stamp) {
  if ((!group.isDense && !std::has_single_bit(group.lanes)) || group.address % kWordBytes)
    return false;
  const History& history = incident.history;
  const u32 lane = lowestLane(group.lanes), start = group.address % kLineBytes / kWordBytes;
  ListedRun run{stamp.bits, 0, static_cast<int16_t>(lane - start), 0};
  u64 address = group.address - start * kWordBytes - (IsPrivate ? incident.sharedBase : 0);
  for (u64 words = u64{group.lanes >> lane} << start; words;
       words >>= kWarpSize, run.bias += kWarpSize, address += kLineBytes) {
    Page* page =
        IsPrivate ? cluster_.sharedPageAt(address) : cluster_.checker.shadow.pageAt(address);
    if (!page) return false;
    const auto locked = IsPrivate ? std::unique_lock<Page>() : std::unique_lock(*page);
    if (IsPrivate) page->accesses.startPhase(history.blockFloor());
    const u32 line = address % Page::kBytes / kLineBytes;
    run.words = words;
    AccessRecord::Lists* lists = page->accesses.listsIfAny();
    if (!lists || page->accesses.isInCells(line) || (!IsPrivate && page->isOnHost()) ||
        (Writes ? !IsPrivate && !page->isOpenToWrites(history)
                : !page->areWordsDefined(line, run.words)) ||
        !addToList(*lists, line, run, history, IsPrivate,
                   !Writes && incident.site.has(Site::kReadOnly)))
      return false;
    if (Writes) page->defineWords(line, run.words);
  }
  return true;
}

}  // namespace hostwarp::check
