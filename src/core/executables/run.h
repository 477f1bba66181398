// One launch of an executable graph.
#pragma once

#include <memory>
#include <unordered_map>

#include "core/executables/plan.h"
#include "core/work/event.h"

namespace hostwarp::core {

class Executable;

// All that is settled when the graph is launched, rather than when its nodes run.
struct GraphLaunch {
  struct Recording {
    scheduler::Latch reached;
    std::unique_ptr<scheduler::Task> readClock;  // Null if the event is not timed.
    Milestone milestone;
  };

  std::shared_ptr<const GraphPlan> plan;
  std::shared_ptr<Executable> forDevice;  // Set if kernels may launch it.
  std::unordered_map<const GraphPlan::Step*, Event::Record> waits;
  std::unordered_map<const GraphPlan::Step*, Recording> recordings;
  GraphMemory::Leases memory;
};

std::unique_ptr<scheduler::Task> taskFor(GraphLaunch launch, Context& context,
                                         const Ancestry& ancestry = {});

}  // namespace hostwarp::core
