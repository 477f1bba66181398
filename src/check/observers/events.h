// An observer is a class that follows one cluster. It subscribes to events by overloads such as
//
// `void on(When<Event::Malloc, Event::Free>, const Incident& incident);`
//
// and may have start(rank) and onFault(fault). An observer of accesses selects sites with
// wants(site), and receives the ranges of bulk copies through on(incident, range). To add an
// observer, list it in observers.cpp.
#pragma once

#include "check/cluster.h"

namespace hostwarp::check {

using abi::Event;
using abi::Site;
using engine::ByteRange;

template <Event>
struct Happened {};

template <Event... Events>
struct When {
  template <Event One>
    requires((One == Events) || ...)
  When(Happened<One>) {}  // NOLINT(google-explicit-constructor)
};

constexpr bool isAccess(Event event) {
  return event == Event::Read || event == Event::Write || event == Event::Update;
}
using WhenAccessed = When<Event::Read, Event::Write, Event::Update>;

}  // namespace hostwarp::check
