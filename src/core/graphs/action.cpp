#include "core/graphs/action.h"

#include <algorithm>

#include "core/contexts/context.h"
#include "core/contexts/device_limits.h"
#include "core/modules/launch_attributes.h"
#include "core/modules/module.h"

namespace hostwarp::core {

bool KernelAttributes::includes(CUlaunchAttributeID which) {
  switch (which) {
    case CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW:
    case CU_LAUNCH_ATTRIBUTE_COOPERATIVE:
    case CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION:
    case CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE:
    case CU_LAUNCH_ATTRIBUTE_PRIORITY:
    case CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP:
    case CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN:
    case CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT:
      return true;
    default:
      return false;
  }
}

CUlaunchAttributeValue KernelAttributes::get(CUlaunchAttributeID which) const {
  require(includes(which));
  if (const auto found = values_.find(which); found != values_.end()) return found->second;
  CUlaunchAttributeValue value = {};
  if (which == CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP) value.memSyncDomainMap.remote = 1;
  return value;
}

void KernelAttributes::set(CUlaunchAttributeID which, CUlaunchAttributeValue value) {
  requireValidAttribute(which, value);
  // The driver accepts this hint, but has no way to read it back.
  if (which == CU_LAUNCH_ATTRIBUTE_NVLINK_UTIL_CENTRIC_SCHEDULING) return;
  require(includes(which));
  if (which == CU_LAUNCH_ATTRIBUTE_PRIORITY)
    value.priority = std::clamp(value.priority, kGreatestPriority, kLeastPriority);
  values_[which] = value;
}

void KernelAttributes::applyTo(KernelLaunch& launch) const {
  LaunchShape shape = launch.shape;
  shape.cooperative = get(CU_LAUNCH_ATTRIBUTE_COOPERATIVE).cooperative != 0;
  const auto [x, y, z] = get(CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION).clusterDim;
  shape.cluster = (x | y | z) != 0 ? std::optional(abi::Dim3{x, y, z}) : std::nullopt;
  const Function& function = *launch.function;
  launch.shape = function.rules().check(shape, function.module().context().multiprocessors());
}

Condition::Condition(Context& context, std::optional<uint32_t> atLaunch)
    : cell(context.deviceMemory().allocate(sizeof(uint32_t))), atLaunch(atLaunch) {
  value() = 0;
}

CUgraphNodeType typeOf(const Action& action) {
  if (std::holds_alternative<actions::CallLibrary>(action)) return CU_GRAPH_NODE_TYPE_KERNEL;
  constexpr size_t kSemaphoreTypes = 2;
  const bool isLater = action.index() >= CU_GRAPH_NODE_TYPE_EXT_SEMAS_SIGNAL;
  return static_cast<CUgraphNodeType>(action.index() + (isLater ? kSemaphoreTypes : 0));
}

Action withParameters(const Action& action, Action parameters) {
  const CUgraphNodeType type = typeOf(action);
  require(type == typeOf(parameters) && type != CU_GRAPH_NODE_TYPE_MEM_ALLOC &&
          type != CU_GRAPH_NODE_TYPE_MEM_FREE && type != CU_GRAPH_NODE_TYPE_CONDITIONAL);
  auto* kernel = std::get_if<actions::RunKernel>(&parameters);
  if (const auto* old = std::get_if<actions::RunKernel>(&action); old && kernel) {
    kernel->attributes = old->attributes;
    kernel->deviceNode = old->deviceNode;
    old->attributes.applyTo(kernel->launch);
  }
  return parameters;
}

}  // namespace hostwarp::core
