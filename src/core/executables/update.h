// Which changes an executable graph accepts. We could make any, but the GPU cannot.
#pragma once

#include "core/executables/plan.h"

namespace hostwarp::core {

// Of two actions of one type. `flags` are those that the graph was instantiated with.
CUgraphExecUpdateResult checkUpdate(const Action& old, const Action& next, uint64_t flags);

// If `next` can take the place of `old`, it also takes over the names of its nodes, and which of
// them are enabled.
CUgraphExecUpdateResultInfo prepareUpdate(const Plan& old, Plan& next, uint64_t flags);

}  // namespace hostwarp::core
