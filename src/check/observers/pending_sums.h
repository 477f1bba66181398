// Reports uses of wgmma's results before their wait. The kernel's own code detects them.
#pragma once

#include "check/observers/events.h"

namespace hostwarp::check {

class PendingSums {
 public:
  explicit PendingSums(Cluster& cluster) : cluster_(cluster) {}

  void on(When<Event::UsePendingSum>, const Incident& incident) {
    cluster_.checker.findings.report(Kind::MissingWait, &incident.site, nullptr, [&] {
      return Finding{Kind::MissingWait,
                     "a thread uses an accumulator of a wgmma that it has not waited for",
                     {incident.party(lowestLane(incident.lanes), "use")}};
    });
  }

 private:
  Cluster& cluster_;
};

}  // namespace hostwarp::check
