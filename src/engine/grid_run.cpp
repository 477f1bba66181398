#include "engine/grid_run.h"

#include "engine/cluster.h"

namespace hostwarp::engine {

GridRun::GridRun(const abi::Kernel& kernel, const abi::Launch& launch, LaunchHost& host)
    : code_(*kernel.code), launch_(launch), host_(host), signalTicket_(newSignalTicket()) {}

bool GridRun::mayPark() const { return code_.yields != 0; }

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
