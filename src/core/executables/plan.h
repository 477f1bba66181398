// A copy of a graph, in the form in which it runs.
#pragma once

#include <vector>

#include "core/graphs/graph.h"

namespace hostwarp::core {

struct GraphPlan {
  struct Dependency {
    size_t step;
    CUgraphEdgeData data;
  };

  struct Step {
    CUgraphNode node;
    Action action;
    std::vector<GraphPlan> bodies;
    std::vector<Dependency> dependencies;
    bool isEnabled = true;
  };

  // A sequence of steps with no fork or join, which runs as one task.
  struct Chain {
    std::vector<size_t> steps;
    std::vector<size_t> after;  // Earlier chains.
    bool isLast = true;
  };

  // Throws InstantiationError.
  explicit GraphPlan(const Graph& graph, bool isForDevice);

  // In topological order. Graphs of the same shape give the same order, which is how an update
  // pairs their nodes.
  std::vector<Step> steps;
  std::vector<Chain> chains;
  std::vector<std::shared_ptr<Condition>> conditions;
  UserReferences userObjects;

  // Visits every step, and those of its bodies.
  template <class Visit>
  void forEachStep(const Visit& visit) {
    for (Step& step : steps) {
      visit(step);
      for (GraphPlan& body : step.bodies) body.forEachStep(visit);
    }
  }

 private:
  void formChains();
};

struct InstantiationError : Error {
  InstantiationError(CUgraphInstantiateResult result, CUgraphNode node = nullptr)
      : Error(CUDA_ERROR_INVALID_VALUE), result(result), node(node) {}

  CUgraphInstantiateResult result;
  CUgraphNode node;
};

}  // namespace hostwarp::core
