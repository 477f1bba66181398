#include "check/observers/observers.h"

#include <tuple>

#include "abi/bulk_copy.h"
#include "check/observers/accesses.h"
#include "check/observers/async_copies.h"
#include "check/observers/barriers.h"
#include "check/observers/bounds.h"
#include "check/observers/cluster_lifetimes.h"
#include "check/observers/handoffs.h"
#include "check/observers/pending_sums.h"
#include "check/observers/ranges.h"
#include "check/observers/stale_cache.h"
#include "check/observers/undefined_values.h"

namespace hostwarp::check {
namespace {

using abi::BulkCopy;

template <class Observer, KernelEvent E>
concept Hears =
    requires(Observer observer, Incident incident) { observer.on(Happened<E>(), incident); };

class Observers final : public engine::Observer {
 public:
  explicit Observers(CheckedLaunch& launch)
      : cluster_(launch), handlers_(launch.kernel().siteCount, &chooseHandler) {}

  void onStart(const abi::Block& block) override {
    cluster_.start(block);
    if (!cluster_.checker.hasShadow()) return;
    forEach([&](auto& observer) {
      if constexpr (requires { observer.start(block.rank); }) observer.start(block.rank);
    });
  }

  const u32* onEvent(u32 site, u32 warp, u32 lanes, const abi::EventOperands& operands,
                     abi::LaneRows rows) override {
    return handlers_[site](*this, site, warp, lanes, operands, rows);
  }

  void onRange(u32 site, u32 thread, ByteRange range) override {
    tellOfRange(incidentAt(site, thread, range.address), range);
  }

  void onBulkCopy(const engine::BulkEvent& copy) override {
    for (const u32 end : {BulkCopy::kSource, BulkCopy::kTarget}) {
      const Site& site = cluster_.sites()[copy.firstSite + end];
      for (const ByteRange range : rangesOf(copy.moves, end == BulkCopy::kTarget)) {
        const Incident incident =
            incidentAt(copy.firstSite + end, copy.thread, range.address, copy.origin);
        tellOfRange(incident, range);
        // Reductions may overlap each other, and marking a source in global memory costs too much.
        const bool isHeld = site.event == KernelEvent::Read ? site.has(Site::kShared)
                                                            : site.event == KernelEvent::Write;
        if (cluster_.checker.hasShadow() && isHeld) copies_.hold(incident, range, copy.mbarrier);
      }
    }
    if (!cluster_.checker.hasShadow()) return;
    undefined_.onBulkCopy(copy);
    if (cluster_.sites()[copy.firstSite].completion != abi::Completion::Barrier) return;
    tellAll<KernelEvent::Update>(incidentAt(copy.firstSite + BulkCopy::kMbarrier, copy.thread,
                                            cluster_.sharedBase() + copy.mbarrier));
    undefined_.takeTaints();
  }

  void onFault(abi::Fault fault) override {
    forEach([&](auto& observer) {
      if constexpr (requires { observer.onFault(fault); }) observer.onFault(fault);
    });
  }

 private:
  using Handler = const u32* (*)(Observers & self, u32 site, u32 warp, u32 lanes,
                                 const abi::EventOperands& operands, abi::LaneRows rows);

  CheckedCluster cluster_;
  std::vector<Handler> handlers_;  // For each site.
  Barriers barriers_{cluster_};
  UndefinedValues undefined_{cluster_};
  Handoffs handoffs_{cluster_};
  Accesses accesses_{cluster_, barriers_, handoffs_, undefined_};
  BoundsCheck bounds_{cluster_, accesses_};
  AsyncCopies copies_{cluster_};
  PendingSums sums_{cluster_};
  ClusterLifetimes lifetimes_{cluster_, handoffs_};
  StaleCache cache_{cluster_, handoffs_};
  abi::EventOperands operands_{};  // For the events that incidentAt() makes up.

  // The observers, in the order of dispatch. An access must be checked before it releases anything.
  auto all() {
    return std::tie(bounds_, barriers_, undefined_, copies_, sums_, lifetimes_, cache_, accesses_,
                    handoffs_);
  }

  template <class Visit>
  void forEach(Visit visit) {
    std::apply([&](auto&... observers) { (visit(observers), ...); }, all());
  }

  // Makes an incident for an access by one thread. It is valid until the next call.
  Incident incidentAt(u32 site, u32 thread, u64 address, u64 origin = 0) {
    const u32 lane = thread % kWarpSize, warp = thread / kWarpSize;
    const bool isShared = cluster_.sites()[site].has(Site::kShared);
    operands_.first[0] = address - (isShared ? cluster_.sharedBase() : 0);
    operands_.second[lane] = origin;
    return cluster_.incidentOf({warp / kMostWarps,
                                site,
                                warp % kMostWarps,
                                1U << lane,
                                operands_,
                                {0, abi::LaneRows::kWholeWarp}});
  }

  void tellOfRange(const Incident& incident, ByteRange range) {
    if (!cluster_.checker.hasShadow()) return bounds_.on(incident, range);
    forEach([&](auto& observer) {
      if constexpr (requires { observer.on(incident, range); }) observer.on(incident, range);
    });
  }

  // `Way` is an KernelEvent, which goes to all observers, or an Accesses::Route, which bypasses the
  // rest.
  template <auto Way>
  static const u32* handle(Observers& self, u32 site, u32 warp, u32 lanes,
                           const abi::EventOperands& operands, abi::LaneRows rows) {
    const Incident incident = self.cluster_.incidentOf(
        {warp / kMostWarps, site, warp % kMostWarps, lanes, operands, rows});
    if constexpr (std::is_same_v<decltype(Way), KernelEvent>) {
      self.tellAll<Way>(incident);
    } else {
      self.accesses_.take<Way>(incident);
    }
    return self.undefined_.takeTaints();
  }

  template <class Enum>
  static Handler handlerFor(Enum way) {
    static constexpr auto kAll = []<size_t... Number>(std::index_sequence<Number...>) {
      return std::array<Handler, sizeof...(Number)>{&handle<static_cast<Enum>(Number)>...};
    }(std::make_index_sequence<static_cast<size_t>(Enum::Count)>());
    return kAll[static_cast<size_t>(way)];
  }

  // Every site's initial handler. It installs the site's real handler, and calls that.
  static const u32* chooseHandler(Observers& self, u32 number, u32 warp, u32 lanes,
                                  const abi::EventOperands& operands, abi::LaneRows rows) {
    const Site& site = self.cluster_.sites()[number];
    int wanting = 0;
    self.forEach([&]<class One>(One& observer) {
      if constexpr (Hears<One, KernelEvent::Read>) wanting += observer.wants(site);
    });
    const bool isForAccessesAlone = isAccess(site.event) && wanting == 1 && Accesses::wants(site);
    self.handlers_[number] =
        isForAccessesAlone ? handlerFor(self.accesses_.routeFor(number)) : handlerFor(site.event);
    return self.onEvent(number, warp, lanes, operands, rows);
  }

  template <KernelEvent E>
  void tellAll(const Incident& incident) {
    std::apply(
        [&]<class... Each>(Each&... observers) {
          static_assert(E < abi::kFirstToldEvent || (Hears<Each, E> || ...),
                        "no observer hears of it");
          (tell<E>(observers, incident), ...);
        },
        all());
  }

  template <KernelEvent E, class One>
  static void tell(One& observer, const Incident& incident) {
    if constexpr (Hears<One, E> && isAccess(E)) {
      if (!observer.wants(incident.site)) return;
    }
    if constexpr (Hears<One, E>) observer.on(Happened<E>(), incident);
  }
};

}  // namespace

std::unique_ptr<engine::Observer> makeObservers(CheckedLaunch& launch) {
  return std::make_unique<Observers>(launch);
}

}  // namespace hostwarp::check
