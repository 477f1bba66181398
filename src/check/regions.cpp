#include "check/regions.h"

#include <fmt/core.h>

#include <mutex>

#include "check/findings.h"

namespace hostwarp::check {
namespace {

constexpr uint64_t kFarthestNeighbour = 1 << 20;

const char* nounFor(MemoryRegion::Type type) {
  switch (type) {
    case MemoryRegion::Type::Device:
      return "device allocation";
    case MemoryRegion::Type::Pooled:
      return "stream-ordered allocation";
    case MemoryRegion::Type::Graph:
      return "graph allocation";
    case MemoryRegion::Type::Mapped:
      return "mapping";
    case MemoryRegion::Type::Managed:
      return "managed allocation";
    case MemoryRegion::Type::Pinned:
      return "pinned allocation";
    case MemoryRegion::Type::Registered:
      return "registered host range";
    case MemoryRegion::Type::Variable:
      return "variable";
    case MemoryRegion::Type::DeviceHeap:
      return "block of the device heap";
    case MemoryRegion::Type::Internal:
      break;
  }
  return "block of the runtime's";
}

MemoryRegions::Pointer holderIn(const std::map<uint64_t, MemoryRegions::Pointer>& map,
                                uint64_t address) {
  const auto after = map.upper_bound(address);
  if (after == map.begin()) return nullptr;
  const MemoryRegions::Pointer& region = std::prev(after)->second;
  return region->holds(address) ? region : nullptr;
}

}  // namespace

std::string describeOffset(int64_t offset, uint64_t bytes) {
  if (offset < 0) return counted(-offset, "byte") + " before";
  if (static_cast<uint64_t>(offset) < bytes) return counted(offset, "byte") + " into";
  return counted(offset - bytes, "byte") + " past the end of";
}

std::string MemoryRegion::describe() const {
  if (type == Type::Variable) return fmt::format("the {}-byte variable {}", bytes, name);
  const std::string place = name.empty() ? maker.describe() : name;
  return fmt::format("the {}{}-byte {} at {:#x}{}{}", isFreed ? "freed " : "", bytes, nounFor(type),
                     begin,
                     place.empty()  ? ""
                     : name.empty() ? ", made in "
                                    : ", made at ",
                     place);
}

std::string MemoryRegion::describe(uint64_t address) const {
  return describeOffset(address - begin, bytes) + " " + describe();
}

void MemoryRegions::add(Pointer region) {
  const std::lock_guard lock(mutex_);
  const Pointer before = holderIn(handedOut_, region->begin);
  handedOut_.erase(handedOut_.lower_bound(before ? before->begin : region->begin),
                   handedOut_.lower_bound(region->end()));
  Map& map = region->type == MemoryRegion::Type::Internal ? internal_ : handedOut_;
  const uint64_t begin = region->begin;
  map[begin] = std::move(region);
}

void MemoryRegions::removeInternal(uint64_t begin) {
  const std::lock_guard lock(mutex_);
  if (const auto entry = internal_.extract(begin)) entry.mapped()->isFreed = true;
}

MemoryRegions::Pointer MemoryRegions::free(uint64_t begin) {
  const std::lock_guard lock(mutex_);
  const auto entry = handedOut_.find(begin);
  if (entry == handedOut_.end() || entry->second->isFreed.exchange(true)) return nullptr;
  const Pointer region = entry->second;
  // Running launches keep an unloaded module's variables alive, so a use is no use-after-free.
  if (region->type == MemoryRegion::Type::Variable) handedOut_.erase(entry);
  return region;
}

MemoryRegions::Pointer MemoryRegions::find(uint64_t address) const {
  const std::shared_lock lock(mutex_);
  const Pointer region = holderIn(handedOut_, address);
  return region ? region : holderIn(internal_, address);
}

MemoryRegions::Pointer MemoryRegions::nearest(uint64_t address) const {
  if (Pointer holder = find(address)) return holder;
  const std::shared_lock lock(mutex_);
  const auto after = handedOut_.upper_bound(address);
  Pointer best;
  uint64_t distance = kFarthestNeighbour;
  if (after != handedOut_.end() && after->first - address < distance) {
    best = after->second;
    distance = after->first - address;
  }
  if (after != handedOut_.begin() && address - std::prev(after)->second->end() <= distance) {
    best = std::prev(after)->second;
  }
  return best;
}

std::string MemoryRegions::describe(uint64_t address) const {
  const Pointer region = nearest(address);
  return region ? region->describe(address) : fmt::format("{:#x}, in no allocation", address);
}

std::vector<MemoryRegions::Pointer> MemoryRegions::live() const {
  const std::shared_lock lock(mutex_);
  std::vector<Pointer> all;
  for (const auto& [begin, region] : handedOut_) {
    if (!region->isFreed) all.push_back(region);
  }
  return all;
}

}  // namespace hostwarp::check
