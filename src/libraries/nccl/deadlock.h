// Finds ranks that wait for each other in a circle, by Chandy, Misra and Haas's probes.
//
// A batch cannot end until each of its operations has found its counterparts. So if a rank's batch
// has no use for an offer, the rank that made it waits for the end of that batch. A batch that has
// waited for a while sends a probe after each of its unanswered offers. One that has no use for the
// offer passes the probe on after its own. If it comes back, no batch on its way will ever end.
#pragma once

#include "libraries/nccl/inbox.h"

namespace hostwarp::libraries::nccl {

class DeadlockSearch {
 public:
  // For each rank, an offer of ours that it has not answered.
  using Waits = std::map<int, const Offer*>;

  DeadlockSearch(Mesh& mesh, Inbox& inbox, uint64_t firstOperation)
      : mesh_(mesh), inbox_(inbox), self_{mesh.rank(), firstOperation} {}

  // For a batch that has taken all the offers that it can. Fails if it is in a circle.
  void proceed(const Waits& waits);

 private:
  // The batch that started a probe.
  struct Origin {
    int64_t rank;
    uint64_t firstOperation;

    auto operator<=>(const Origin&) const = default;
  };

  void passOn(const Origin& origin, std::string_view path, const Waits& waits);

  Mesh& mesh_;
  Inbox& inbox_;
  const Origin self_;
  std::set<Origin> passedOn_;
};

}  // namespace hostwarp::libraries::nccl
