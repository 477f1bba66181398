#include "engine/grid_run.h"

#include <algorithm>

#include "engine/cluster.h"

namespace hostwarp::engine {
namespace {

class ShuffledRest final : public scheduler::ParkedBlock {
 public:
  explicit ShuffledRest(ShuffledRun& run) : run_(run) {}

  bool resume() override { return run_.runSlice(); }
  bool isIdle() const override { return run_.isWaiting(); }

 private:
  ShuffledRun& run_;
};

}  // namespace

abi::u64 hostOffsetOf(const abi::Launch* launch, abi::u64 address, abi::Use use) {
  const std::span ranges(launch->registered, launch->registeredCount);
  const auto found = std::ranges::upper_bound(ranges, address, {}, &abi::HostRange::end);
  const bool isAllowed = found != ranges.end() && found->begin <= address &&
                         (use == abi::Use::Read || found->isWritable);
  return isAllowed ? 0 : launch->hostOffset;
}

GridRun::GridRun(const abi::LoadedKernel& kernel, const abi::Launch& launch, LaunchHost& host)
    : code_(*kernel.code),
      counterCount_(kernel.counterCount),
      launch_(launch),
      host_(host),
      signalTicket_(newSignalTicket()) {}

GridRun::GridRun(const abi::LoadedKernel& kernel, GridRun& first)
    : code_(*kernel.code),
      counterCount_(kernel.counterCount),
      launch_(first.launch_),
      host_(first.host_),
      signalTicket_(first.signalTicket_),
      stopped_(first.stopped_) {}

GridRun::~GridRun() { delete next_.load(); }

GridRun& GridRun::inCodeOf(const abi::LoadedKernel& kernel) {
  if (&code_ == kernel.code) return *this;
  if (!next_) {
    auto* made = new GridRun(kernel, *this);
    if (GridRun* none = nullptr; !next_.compare_exchange_strong(none, made)) delete made;
  }
  return next_.load()->inCodeOf(kernel);
}

const GridRun* GridRun::runOf(const abi::Launch* launch) const {
  const GridRun* run = this;
  while (run && &run->launch_ != launch) run = run->next_;
  return run;
}

void GridRun::shuffle(const Chance& chance) {
  shuffled_ = std::make_unique<ShuffledRun>(*this, chance);
}

void GridRun::runEarly() {
  claimFaultSignals(signalTicket_);
  shuffled_->runEarly();
}

bool GridRun::lookForStall(StallDetector::Clock::duration time) {
  return code_.yields && unstartedClusters() > 0 && stall_.look(residentClusters(), time);
}

bool GridRun::mayPark() const { return shuffled_ || code_.yields || code_.needsWarpSlots; }

uint64_t GridRun::residentClusters() const {
  return std::max<uint64_t>(host_.residentBlocks() / launch_.cluster.volume(), 1);
}

scheduler::Grid::Progress GridRun::run(uint64_t first, uint64_t last) {
  claimFaultSignals(signalTicket_);
  if (shuffled_)
    return {last, shuffled_->runSlice() ? nullptr : std::make_unique<ShuffledRest>(*shuffled_)};
  if (code_.runBlocks) {
    ClusterRun(*this).runBlocks(first, last);
    return {last, nullptr};
  }
  auto cluster = std::make_unique<ClusterRun>(*this);
  while (first < last && !isStopped()) {
    cluster->start(first++);
    if (!cluster->resume()) return {first, std::move(cluster)};
  }
  return {last, nullptr};
}

}  // namespace hostwarp::engine
