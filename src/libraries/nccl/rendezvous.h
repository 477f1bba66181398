// How ranks find each other. A thread in the process that made the unique id collects each rank's
// card, and gives all of them to all.
#pragma once

#include <nccl.h>

#include <atomic>
#include <vector>

#include "libraries/nccl/identity.h"

namespace hostwarp::libraries::nccl {

ncclUniqueId openRendezvous();
// For an id that will not be used.
void dismissRendezvous(const ncclUniqueId& id);
// Returns when all ranks have come. Fails if one of them does, or once `isStopped` is set.
std::vector<Card> meet(const ncclUniqueId& id, int rank, int ranks, const Card& card,
                       const std::atomic<bool>& isStopped);

}  // namespace hostwarp::libraries::nccl
