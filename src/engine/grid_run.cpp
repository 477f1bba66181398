#include "engine/grid_run.h"

#include <algorithm>

#include "engine/cluster.h"

namespace hostwarp::engine {

abi::u64 hostOffsetOf(const abi::Launch* launch, abi::u64 address, abi::Use use) {
  const std::span ranges(launch->registered, launch->registeredCount);
  const auto found = std::ranges::upper_bound(ranges, address, {}, &abi::HostRange::end);
  const bool isAllowed = found != ranges.end() && found->begin <= address &&
                         (use == abi::Use::Read || found->isWritable);
  return isAllowed ? 0 : launch->hostOffset;
}

GridRun::GridRun(const abi::Kernel& kernel, const abi::Launch& launch, LaunchHost& host)
    : code_(*kernel.code),
      counterCount_(kernel.counterCount),
      launch_(launch),
      host_(host),
      signalTicket_(newSignalTicket()) {}

bool GridRun::mayPark() const { return code_.yields || code_.needsWarpSlots; }

scheduler::Grid::Progress GridRun::run(uint64_t first, uint64_t last) {
  claimFaultSignals(signalTicket_);
  if (code_.runBlocks) {
    Cluster(*this).runBlocks(first, last);
    return {last, nullptr};
  }
  auto cluster = std::make_unique<Cluster>(*this);
  while (first < last && !isStopped()) {
    cluster->start(first++);
    if (!cluster->resume()) return {first, std::move(cluster)};
  }
  return {last, nullptr};
}

}  // namespace hostwarp::engine
