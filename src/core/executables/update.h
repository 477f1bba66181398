// Which changes an executable graph accepts. We could allow any, but keep to the GPU's limits.
#pragma once

#include "core/executables/plan.h"

namespace hostwarp::core {

// Whether `next` may replace `old`. `flags` are those that the graph was instantiated with.
CUgraphExecUpdateResult checkUpdate(const Action& old, const Action& next, uint64_t flags);

// If `next` can replace `old`, this also gives `next` the old nodes' handles and enabled states.
CUgraphExecUpdateResultInfo prepareUpdate(const GraphPlan& old, GraphPlan& next, uint64_t flags);

}  // namespace hostwarp::core
