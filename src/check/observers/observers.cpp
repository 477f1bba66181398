#include "check/observers/observers.h"

#include <tuple>

#include "check/observers/accesses.h"
#include "check/observers/async_copies.h"
#include "check/observers/barriers.h"
#include "check/observers/bounds.h"
#include "check/observers/cluster_lifetimes.h"
#include "check/observers/handoffs.h"
#include "check/observers/stale_cache.h"
#include "check/observers/undefined_values.h"

namespace hostwarp::check {
namespace {

template <class Observer, Event E>
concept Hears =
    requires(Observer observer, Incident incident) { observer.on(Happened<E>(), incident); };

class Observers final : public engine::Observer {
 public:
  explicit Observers(Launch& launch)
      : cluster_(launch), handlers_(launch.kernel().siteCount, &chooseHandler) {}

  void onStart(const abi::Block& block) override {
    cluster_.start(block);
    if (!cluster_.checker.hasShadow()) return;
    forEach([&](auto& observer) {
      if constexpr (requires { observer.start(block.rank); }) observer.start(block.rank);
    });
  }

  const u32* onEvent(u32 site, u32 warp, u32 lanes, const abi::Operands& operands,
                     abi::Rows rows) override {
    return handlers_[site](*this, site, warp, lanes, operands, rows);
  }

  void onFault(abi::Fault fault) override {
    forEach([&](auto& observer) {
      if constexpr (requires { observer.onFault(fault); }) observer.onFault(fault);
    });
  }

 private:
  using Handler = const u32* (*)(Observers & self, u32 site, u32 warp, u32 lanes,
                                 const abi::Operands& operands, abi::Rows rows);

  Cluster cluster_;
  std::vector<Handler> handlers_;  // For each site.
  Barriers barriers_{cluster_};
  UndefinedValues undefined_{cluster_};
  Handoffs handoffs_{cluster_};
  Accesses accesses_{cluster_, barriers_, handoffs_, undefined_};
  Bounds bounds_{cluster_, accesses_};
  AsyncCopies copies_{cluster_};
  ClusterLifetimes lifetimes_{cluster_, handoffs_};
  StaleCache cache_{cluster_, handoffs_};

  // In the order in which they hear of an event. An access is judged before it releases anything.
  auto all() {
    return std::tie(bounds_, barriers_, undefined_, copies_, lifetimes_, cache_, accesses_,
                    handoffs_);
  }

  template <class Visit>
  void forEach(Visit visit) {
    std::apply([&](auto&... observers) { (visit(observers), ...); }, all());
  }

  // A handler for an event, or for an access that goes straight down a route of Accesses.
  template <auto Way>
  static const u32* handle(Observers& self, u32 site, u32 warp, u32 lanes,
                           const abi::Operands& operands, abi::Rows rows) {
    const Incident incident = self.cluster_.incidentOf(
        {warp / kMostWarps, site, warp % kMostWarps, lanes, operands, rows});
    if constexpr (std::is_same_v<decltype(Way), Event>) {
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

  // Each site's first handler.
  static const u32* chooseHandler(Observers& self, u32 number, u32 warp, u32 lanes,
                                  const abi::Operands& operands, abi::Rows rows) {
    const Site& site = self.cluster_.sites()[number];
    int wanting = 0;
    self.forEach([&]<class One>(One& observer) {
      if constexpr (Hears<One, Event::Read>) wanting += observer.wants(site);
    });
    const bool isForAccessesAlone = isAccess(site.event) && wanting == 1 && Accesses::wants(site);
    self.handlers_[number] =
        isForAccessesAlone ? handlerFor(self.accesses_.routeFor(number)) : handlerFor(site.event);
    return self.onEvent(number, warp, lanes, operands, rows);
  }

  template <Event E>
  void tellAll(const Incident& incident) {
    std::apply(
        [&]<class... Each>(Each&... observers) {
          static_assert(E < abi::kFirstToldEvent || (Hears<Each, E> || ...),
                        "no observer hears of it");
          (tell<E>(observers, incident), ...);
        },
        all());
  }

  template <Event E, class One>
  static void tell(One& observer, const Incident& incident) {
    if constexpr (Hears<One, E> && isAccess(E)) {
      if (!observer.wants(incident.site)) return;
    }
    if constexpr (Hears<One, E>) observer.on(Happened<E>(), incident);
  }
};

}  // namespace

std::unique_ptr<engine::Observer> makeObservers(Launch& launch) {
  return std::make_unique<Observers>(launch);
}

}  // namespace hostwarp::check
