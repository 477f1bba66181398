#include "core/executables/plan.h"

namespace hostwarp::core {
namespace {

// Depth first from each leaf, and without recursion, since a chain may be very long.
std::vector<const Node*> inOrder(const Graph& graph) {
  struct Visit {
    const Node* node;
    size_t nextDependency = 0;
  };
  std::vector<const Node*> order;
  std::unordered_map<const Node*, bool> isPlaced;
  std::vector<Visit> path;
  for (const Node* leaf : graph.nodes()) {
    if (leaf->dependents().empty()) path.push_back({leaf});
    while (!path.empty()) {
      Visit& visit = path.back();
      if (visit.nextDependency == visit.node->dependencies().size()) {
        isPlaced[order.emplace_back(visit.node)] = true;
        path.pop_back();
        continue;
      }
      const Node* dependency = visit.node->dependencies()[visit.nextDependency++].node;
      const auto [entry, isNew] = isPlaced.try_emplace(dependency, false);
      if (isNew) {
        path.push_back({dependency});
      } else if (!entry->second) {
        throw InstantiationError(CUDA_GRAPH_INSTANTIATE_INVALID_STRUCTURE, dependency->handle());
      }
    }
  }
  // The search misses a cycle that no leaf depends on.
  if (order.size() != graph.nodes().size())
    throw InstantiationError(CUDA_GRAPH_INSTANTIATE_INVALID_STRUCTURE);
  return order;
}

// A GPU runs conditional bodies, and the graphs that kernels launch, with no help from the host.
void requireDeviceCanRun(const Node& node) {
  switch (node.type()) {
    case CU_GRAPH_NODE_TYPE_MEMCPY: {
      const Copy& copy = std::get<actions::CopyAction>(node.action()).copy;
      if (!copy.to.isPageable() && !copy.from.isPageable()) return;
      throw InstantiationError(CUDA_GRAPH_INSTANTIATE_MULTIPLE_CTXS_NOT_SUPPORTED, node.handle());
    }
    case CU_GRAPH_NODE_TYPE_KERNEL:
    case CU_GRAPH_NODE_TYPE_MEMSET:
    case CU_GRAPH_NODE_TYPE_GRAPH:
    case CU_GRAPH_NODE_TYPE_EMPTY:
    case CU_GRAPH_NODE_TYPE_CONDITIONAL:
      return;
    default:
      throw InstantiationError(CUDA_GRAPH_INSTANTIATE_NODE_OPERATION_NOT_SUPPORTED, node.handle());
  }
}

}  // namespace

GraphPlan::GraphPlan(const Graph& graph, bool isForDevice)
    : conditions(graph.conditions()), userObjects(graph.userObjects) {
  for (const std::shared_ptr<Condition>& condition : conditions)
    if (!condition->hasNode)
      throw InstantiationError(CUDA_GRAPH_INSTANTIATE_CONDITIONAL_HANDLE_UNUSED);

  std::unordered_map<const Node*, size_t> positions;
  steps.reserve(graph.nodes().size());
  for (const Node* node : inOrder(graph)) {
    if (isForDevice) requireDeviceCanRun(*node);
    positions.emplace(node, steps.size());
    Step& step = steps.emplace_back(Step{node->handle(), node->action()});
    for (const Edge& edge : node->dependencies())
      step.dependencies.push_back({positions.at(edge.node), edge.data});
    for (const std::shared_ptr<Graph>& body : node->bodies())
      step.bodies.emplace_back(*body,
                               isForDevice || node->type() == CU_GRAPH_NODE_TYPE_CONDITIONAL);
  }
  formChains();
}

// Programmatic edges count as ordinary ones here: a GPU does not guarantee overlap either.
void GraphPlan::formChains() {
  std::vector<size_t> dependents(steps.size()), chainOf(steps.size());
  for (const Step& step : steps)
    for (const Dependency& dependency : step.dependencies) ++dependents[dependency.step];

  for (size_t index = 0; index < steps.size(); ++index) {
    const std::vector<Dependency>& dependencies = steps[index].dependencies;
    if (dependencies.size() == 1 && dependents[dependencies[0].step] == 1) {
      chainOf[index] = chainOf[dependencies[0].step];
    } else {
      chainOf[index] = chains.size();
      Chain& chain = chains.emplace_back();
      for (const Dependency& dependency : dependencies)
        chains[chain.after.emplace_back(chainOf[dependency.step])].isLast = false;
    }
    chains[chainOf[index]].steps.push_back(index);
  }
}

}  // namespace hostwarp::core
