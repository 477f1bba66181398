#include "core/memory/device_view.h"

#include <fmt/core.h>

#include "core/memory/allocation.h"

namespace hostwarp::core {
namespace {

// The end of the consecutive registered pages, from `address` on, that allow the access.
Address endOfRegistered(Address address, AccessRights access) {
  const auto pages = allocations().registeredPages();
  if (!pages) return address;
  for (const abi::HostRange& range : *pages) {
    const bool isAllowed = range.isWritable || access == AccessRights::Read;
    if (range.begin <= address && address < range.end && isAllowed) address = range.end;
  }
  return address;
}

}  // namespace

Reach reachOf(int device, Range range, AccessRights access) {
  const bool isInWindow = window().contains(range.begin);
  const Address end = isInWindow ? window().endOfAccess(range, device, access)
                                 : endOfRegistered(range.begin, access);
  if (end - range.begin < range.size) return {.firstIllegal = end};
  return {isInWindow ? window().hostOffset(device) : 0};
}

std::string describeIllegal(Address address, int device) {
  const char* what = "which is host memory that is neither pinned nor registered";
  if (address < kChunkBytes) {
    what = "which is null or near it";
  } else if (const std::shared_ptr<Allocation> holder = allocations().find(address)) {
    what = holder->device != device ? "which is on another device (enable peer access)"
                                    : "which it has not been given that access to";
  } else if (window().contains(address)) {
    what = "which is in no allocation";
  }
  return fmt::format(", {:#x}, {}", address, what);
}

}  // namespace hostwarp::core
