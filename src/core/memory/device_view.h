// What a device can reach. Kernels find out by faulting; code that must not fault asks here.
#pragma once

#include <optional>
#include <string>

#include "core/memory/window.h"

namespace hostwarp::core {

struct Reach {
  uint64_t hostOffset = 0;  // From the device's addresses to the CPU's.
  std::optional<Address> firstIllegal;
};

Reach reachOf(int device, Range range, AccessRights access);

// ", 0x10, which is null or near it"
std::string describeIllegal(Address address, int device);

}  // namespace hostwarp::core
