#include "libraries/nccl/deadlock.h"

#include "libraries/nccl/bytes.h"

namespace hostwarp::libraries::nccl {

// A probe's number is the sender's operation, and its body an Origin and the text of its path.
void DeadlockSearch::proceed(const Waits& waits) {
  passOn(self_, "", waits);
  for (const Message& probe : inbox_.takeProbes()) {
    if (!inbox_.isUntaken(probe.sender, probe.number)) continue;
    const auto origin = fromBytes<Origin>(probe.body.bytes);
    const std::string_view path = probe.body.bytes.substr(sizeof origin);
    if (origin == self_) {
      fail(ncclInvalidUsage,
           fmt::format("ranks wait for each other: {}calls that must run together go between "
                       "ncclGroupStart and ncclGroupEnd",
                       path));
    }
    passOn(origin, path, waits);
  }
}

void DeadlockSearch::passOn(const Origin& origin, std::string_view path, const Waits& waits) {
  if (!passedOn_.insert(origin).second) return;
  for (const auto& [rank, offer] : waits) {
    mesh_.send(rank, Topic::Probe, offer->operation,
               fmt::format("{}{}rank {} waits for rank {} in {}; ", asBytes(origin), path,
                           mesh_.rank(), rank, describe(offer->signature)));
  }
}

}  // namespace hostwarp::libraries::nccl
