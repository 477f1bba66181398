// An observer is a class that follows one cluster. It subscribes to events by overloads such as
//
// `void on(OnEvents<KernelEvent::Malloc, KernelEvent::Free>, const Incident& incident);`
//
// and may have start(rank) and onFault(fault). An observer of accesses selects sites with
// wants(site), and receives the ranges of bulk copies through on(incident, range). To add an
// observer, list it in observers.cpp.
#pragma once

#include "check/cluster.h"

namespace hostwarp::check {

using abi::KernelEvent;
using abi::Site;
using engine::ByteRange;

template <KernelEvent>
struct Happened {};

template <KernelEvent... Events>
struct OnEvents {
  template <KernelEvent One>
    requires((One == Events) || ...)
  OnEvents(Happened<One>) {}  // NOLINT(google-explicit-constructor)
};

constexpr bool isAccess(KernelEvent event) {
  return event == KernelEvent::Read || event == KernelEvent::Write || event == KernelEvent::Update;
}
using WhenAccessed = OnEvents<KernelEvent::Read, KernelEvent::Write, KernelEvent::Update>;

}  // namespace hostwarp::check
