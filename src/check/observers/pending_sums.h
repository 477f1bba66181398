// Reports uses of wgmma's results before their wait. The kernel's own code detects them.
#pragma once

#include "check/observers/events.h"

namespace hostwarp::check {

class PendingSums {
 public:
  explicit PendingSums(CheckedCluster& cluster) : cluster_(cluster) {}

  void on(OnEvents<KernelEvent::UsePendingSum>, const Incident& incident) {
    cluster_.checker.findings.report(FindingKind::MissingWait, &incident.site, nullptr, [&] {
      return Finding{FindingKind::MissingWait,
                     "a thread uses an accumulator of a wgmma that it has not waited for",
                     {incident.party(lowestLane(incident.lanes), "use")}};
    });
  }

 private:
  CheckedCluster& cluster_;
};

}  // namespace hostwarp::check
