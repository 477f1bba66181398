#include "core/modules/launch_attributes.h"

#include <algorithm>

#include "core/contexts/device_limits.h"
#include "core/status.h"

namespace hostwarp::core {
namespace {

bool isValid(const CUaccessPolicyWindow& window) {
  const size_t largest = deviceAttribute(CU_DEVICE_ATTRIBUTE_MAX_ACCESS_POLICY_WINDOW_SIZE, 0);
  const bool hasBadRatio = window.hitRatio < 0 || window.hitRatio > 1;  // The driver takes NaN.
  return window.num_bytes <= largest && !hasBadRatio &&
         window.missProp != CU_ACCESS_PROPERTY_PERSISTING;
}

// Even on a device with one domain, the default map names two.
bool isValid(const CUlaunchMemSyncDomainMap& map) {
  return std::max(map.default_, map.remote) < std::max(profile().memorySyncDomains, 2);
}

}  // namespace

void requireValidAttribute(CUlaunchAttributeID which, const CUlaunchAttributeValue& value) {
  switch (which) {
    case CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW:
      return require(isValid(value.accessPolicyWindow));
    case CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY:
      return require(value.syncPolicy >= CU_SYNC_POLICY_AUTO &&
                     isAtMost(value.syncPolicy, CU_SYNC_POLICY_BLOCKING_SYNC));
    case CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP:
      return require(isValid(value.memSyncDomainMap));
    case CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN:
      return require(isAtMost(value.memSyncDomain, CU_LAUNCH_MEM_SYNC_DOMAIN_REMOTE));
    case CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT:
      return require(value.sharedMemCarveout <= CU_SHAREDMEM_CARVEOUT_MAX_SHARED);
    case CU_LAUNCH_ATTRIBUTE_NVLINK_UTIL_CENTRIC_SCHEDULING:
      return require(value.nvlinkUtilCentricScheduling <= 1);
    default:
      return;
  }
}

}  // namespace hostwarp::core
