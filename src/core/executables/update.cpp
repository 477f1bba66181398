#include "core/executables/update.h"

#include <cstring>
#include <tuple>

#include "core/modules/module.h"

namespace hostwarp::core {
namespace {

using Result = CUgraphExecUpdateResult;

bool isLinear(const Extent& extent) { return extent.rows == 1 && extent.slices == 1; }

Result acceptIf(bool condition, Result otherwise = CU_GRAPH_EXEC_UPDATE_ERROR_PARAMETERS_CHANGED) {
  return condition ? CU_GRAPH_EXEC_UPDATE_SUCCESS : otherwise;
}

Result check(const actions::RunKernel& old, const actions::RunKernel& next, uint64_t flags) {
  const Function &from = *old.launch.function, &to = *next.launch.function;
  if (&from.module().context() != &to.module().context() ||
      from.description().launchesGraphs < to.description().launchesGraphs)
    return CU_GRAPH_EXEC_UPDATE_ERROR_UNSUPPORTED_FUNCTION_CHANGE;
  const auto fixedAttributes = [&](const actions::RunKernel& kernel) {
    const bool usesPriority = flags & CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY;
    return std::pair(
        kernel.launch.shape.cooperative,
        usesPriority ? kernel.attributes.get(CU_LAUNCH_ATTRIBUTE_PRIORITY).priority : 0);
  };
  return acceptIf(fixedAttributes(old) == fixedAttributes(next),
                  CU_GRAPH_EXEC_UPDATE_ERROR_ATTRIBUTES_CHANGED);
}

Result check(const actions::CopyAction& old, const actions::CopyAction& next, uint64_t) {
  const auto all = [](const Copy& copy) {
    return std::tuple<BoxLayout, BoxLayout, Extent>(copy.to, copy.from, copy.extent);
  };
  return acceptIf((isLinear(old.copy.extent) && isLinear(next.copy.extent)) ||
                  all(old.copy) == all(next.copy));
}

Result check(const Fill& old, const Fill& next, uint64_t) {
  const auto shape = [](const Fill& fill) {
    return std::tuple(fill.extent, fill.to.rowPitch, fill.elementBytes);
  };
  return acceptIf((isLinear(old.extent) && isLinear(next.extent)) || shape(old) == shape(next));
}

Result check(const actions::Branch& old, const actions::Branch& next, uint64_t) {
  return acceptIf(old.type == next.type, CU_GRAPH_EXEC_UPDATE_ERROR_NOT_SUPPORTED);
}

template <class T>
Result check(const T&, const T&, uint64_t) {
  return CU_GRAPH_EXEC_UPDATE_SUCCESS;
}

CUgraphExecUpdateResultInfo compareEdges(const GraphPlan::Step& old, const GraphPlan::Step& next,
                                         const GraphPlan& plan) {
  if (old.dependencies.size() != next.dependencies.size())
    return {CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED, next.node};
  for (size_t i = 0; i < next.dependencies.size(); ++i) {
    const GraphPlan::Dependency &a = old.dependencies[i], &b = next.dependencies[i];
    if (a.step != b.step || std::memcmp(&a.data, &b.data, sizeof a.data) != 0)
      return {CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED, next.node, plan.steps[b.step].node};
  }
  return {};
}

}  // namespace

CUgraphExecUpdateResult checkUpdate(const Action& old, const Action& next, uint64_t flags) {
  if (old.index() != next.index())
    return acceptIf(typeOf(old) == typeOf(next), CU_GRAPH_EXEC_UPDATE_ERROR_NODE_TYPE_CHANGED);
  return std::visit(
      [&]<class T>(const T& action) { return check(action, std::get<T>(next), flags); }, old);
}

CUgraphExecUpdateResultInfo prepareUpdate(const GraphPlan& old, GraphPlan& next, uint64_t flags) {
  if (old.steps.size() != next.steps.size()) return {CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED};
  for (size_t i = 0; i < next.steps.size(); ++i)
    if (const auto info = compareEdges(old.steps[i], next.steps[i], next); info.result) return info;

  for (size_t i = 0; i < next.steps.size(); ++i) {
    const GraphPlan::Step& from = old.steps[i];
    GraphPlan::Step& to = next.steps[i];
    if (const Result result = checkUpdate(from.action, to.action, flags)) return {result, to.node};
    if (from.bodies.size() != to.bodies.size())
      return {CU_GRAPH_EXEC_UPDATE_ERROR_NOT_SUPPORTED, to.node};
    for (size_t body = 0; body < to.bodies.size(); ++body)
      if (const auto info = prepareUpdate(from.bodies[body], to.bodies[body], flags); info.result)
        return info;
    to.node = from.node;
    to.isEnabled = from.isEnabled;
  }
  return {};
}

}  // namespace hostwarp::core
