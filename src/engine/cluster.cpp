#include "engine/cluster.h"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <cwchar>
#include <system_error>

#include "engine/sampling.h"
#include "os/stack.h"
#include "tiles/routines.h"

namespace hostwarp::engine {
namespace {

using abi::Dim3;
using abi::u32;
using abi::u64;

// Our call frames are not laid out as the GPU's, so a stack that fits there needs some slack here.
constexpr size_t kStackSlack = 2;
constexpr int kTurnsBeforeParking = 64;

Dim3 placeOf(u64 number, const Dim3& extents) {
  const u64 row = number / extents.x;
  return {static_cast<u32>(number % extents.x), static_cast<u32>(row % extents.y),
          static_cast<u32>(row / extents.y)};
}

u64 nanoseconds() { return std::chrono::steady_clock::now().time_since_epoch().count(); }

// A large kernel's frame can be megabytes, and would reach past the guard page of a thread's stack.
template <class Body>
GuardOutcome runKernelCode(const abi::Code& code, const abi::Block& block, Body body) try {
  const RunningBlock running(block);
  GuardOutcome outcome;
  os::withStackRoom([&] { outcome = runGuarded(body); }, *code.nativeFrameBytes);
  return outcome;
} catch (const std::system_error&) {
  return {abi::Fault::OutOfMemory};
}

void noteSuspension(abi::Block* block) {
  block->latestSuspension = reinterpret_cast<u64>(__builtin_return_address(0)) - 1;
}

}  // namespace

ClusterRun::ClusterRun(GridRun& grid)
    : grid_(grid),
      observer_(grid.host_.makeObserver()),
      coverage_(grid.launch_.counters, grid.counterCount_) {
  const abi::Code& code = grid.code_;
  const abi::Launch& launch = grid.launch_;
  const size_t threads = (launch.block.volume() + abi::kMaxWidth - 1) & ~size_t{abi::kMaxWidth - 1};
  sharedBytes_ =
      (code.sharedBytes + launch[abi::Fact::DynamicSharedBytes] + code.sharedGranule - 1) &
      -size_t{code.sharedGranule};
  stackBytes_ = code.usesStack
                    ? (code.stackBytes + launch[abi::Fact::StackBytes] * kStackSlack + 15) & ~15UL
                    : 0;
  localBytes_ = threads * (code.localBytes + stackBytes_);
  const size_t blocks = launch.cluster.volume();
  workspace_ = Workspace::acquire({blocks, sharedBytes_, blocks * (code.frameBytes + localBytes_)});
  if (!workspace_)
    report({abi::Fault::OutOfMemory}, {0, 0, 0});
  else if (workspace_->passTo(launch[abi::Fact::GridId]))
    fillUnwrittenMemory();
  if (workspace_ && grid.shuffled_)
    shuffledServices_ = std::make_unique<ShuffledServices>(*grid.shuffled_, launch, *workspace_);
}

// Fills shared and local memory with a pattern. Later blocks of the launch find what earlier ones
// left, as on the GPU. Large local memory is often hardly used, so only that of the first threads
// is filled.
void ClusterRun::fillUnwrittenMemory() {
  constexpr size_t kMostBytes = 128 << 10;
  const auto fill = [](char* start, size_t bytes) {
    std::wmemset(reinterpret_cast<wchar_t*>(start), abi::kUnwrittenWord, bytes / sizeof(wchar_t));
  };
  const size_t warps = (grid_.launch_.block.volume() + abi::kWarpSize - 1) / abi::kWarpSize;
  const auto bytesToFill = [&](size_t ofThread) {
    const size_t ofWarp = ofThread * abi::kWarpSize;
    return std::min(warps * ofWarp, std::max(ofWarp, kMostBytes));
  };
  for (size_t rank = 0; rank < grid_.launch_.cluster.volume(); ++rank) {
    char* shared = workspace_->shared(sharedBytes_) + (rank << abi::kClusterRankShift);
    fill(shared + abi::kReservedSharedBytes, sharedBytes_ - abi::kReservedSharedBytes);
    char* local = workspace_->privateMemory() + rank * localBytes_;
    fill(local, bytesToFill(grid_.code_.localBytes));
    fill(local + localBytes_ - bytesToFill(stackBytes_), bytesToFill(stackBytes_));
  }
}

ClusterRun::MemberBlock ClusterRun::makeBlock(u32 rank) {
  const size_t frameBytes = grid_.code_.frameBytes;
  MemberBlock block;
  block.launch = &grid_.launch_;
  block.rank = rank;
  block.shared = workspace_->shared(sharedBytes_);
  block.local = workspace_->privateMemory() + rank * localBytes_;
  block.frame = workspace_->privateMemory() + grid_.launch_.cluster.volume() * localBytes_ +
                rank * frameBytes;
  block.counters = coverage_.data();
  block.localBytes = localBytes_;
  block.stackBytes = stackBytes_;
  block.serve = serve;
  block.fault = raiseFault;
  block.clock = nanoseconds;
  std::ranges::copy(tiles::kRoutines, block.tileRoutines);
  const std::span registered(block.launch->registered, block.launch->registeredCount);
  block.registeredStart = registered.empty() ? 0 : registered.front().begin;
  block.registeredSpan = registered.empty() ? 0 : registered.back().end - block.registeredStart;
  block.hostOffsetOf = hostOffsetOf;
  block.observe = observe;
  block.preempt = preempt;
  block.noteSuspension = noteSuspension;
  block.cluster = this;
  block.observer = observer_.get();
  return block;
}

void ClusterRun::runBlocks(uint64_t first, uint64_t last) {
  if (!workspace_) return;
  const Dim3& extents = grid_.launch_.grid;
  MemberBlock block = makeBlock(0);
  const GuardOutcome outcome = runKernelCode(grid_.code_, block, [&] {
    while (first < last && !grid_.isStopped()) {
      block.index = placeOf(first, extents);
      if (observer_) observer_->onStart(block);
      const u64 count = observer_ ? 1 : std::min<u64>(last - first, extents.x - block.index.x);
      grid_.code_.runBlocks(&block, block.index.x + count);
      first += count;
    }
  });
  report(outcome, block.index);
}

void ClusterRun::start(uint64_t number) {
  if (!workspace_) return;
  number_ = number;
  if (grid_.code_.yields) ++grid_.startedClusters_;
  const Dim3& grid = grid_.launch_.grid;
  const Dim3& size = grid_.launch_.cluster;
  for (u32 rank = blocks_.size(); rank < size.volume(); ++rank) {
    blocks_.push_back(makeBlock(rank));
    machines_.emplace_back(grid_.code_, grid_.shuffled_ ? &grid_.shuffled_->chance() : nullptr);
  }
  const Dim3 cluster = placeOf(number, {grid.x / size.x, grid.y / size.y, grid.z / size.z});
  for (MemberBlock& block : blocks_) {
    const Dim3 inside = placeOf(block.rank, size);
    block.index = {cluster.x * size.x + inside.x, cluster.y * size.y + inside.y,
                   cluster.z * size.z + inside.z};
    machines_[block.rank].start(block);
    if (observer_) observer_->onStart(block);
  }
}

bool ClusterRun::resume() {
  if (grid_.isStopped()) return true;
  if (grid_.code_.needsWarpSlots && !takeWarpSlots()) return false;
  bool hasEnded = true;
  const GuardOutcome outcome = runKernelCode(grid_.code_, blocks_[running_], [&] {
    const bool haveTurnsEnded = runTurns();
    if (haveTurnsEnded && shuffledServices_) shuffledServices_->endCluster();
    hasEnded = haveTurnsEnded;
  });
  report(outcome, blocks_[running_].index);
  if (hasEnded) warpSlots_.clear();
  if (grid_.code_.yields) grid_.stall_.noteRun(!std::exchange(hasWorked_, false), lastStallRound_);
  return hasEnded;
}

bool ClusterRun::runAnotherWarp() {
  bool ran = true;
  const GuardOutcome outcome = runKernelCode(grid_.code_, blocks_[running_],
                                             [&] { ran = machines_[running_].runAnotherWarp(); });
  report(outcome, blocks_[running_].index);
  return ran;
}

// Takes slots for all blocks or none, so that two clusters cannot deadlock with half each.
bool ClusterRun::takeWarpSlots() {
  while (warpSlots_.size() < blocks_.size()) {
    if (!warpSlots_.emplace_back(WarpSlots::take(blocks_[warpSlots_.size()]))) {
      warpSlots_.clear();
      return false;
    }
  }
  return true;
}

// Returns whether all blocks have ended. Keeps going, up to a limit, while lanes make progress,
// since they may only be waiting for each other.
bool ClusterRun::runTurns() {
  const auto progress = [&] {
    uint64_t total = 0;
    for (const BlockMachine& machine : machines_) total += machine.progress();
    return total;
  };
  for (int turn = 0; turn < kTurnsBeforeParking; ++turn) {
    const uint64_t before = progress();
    while (runReadyLanes()) {
    }
    bool hasWorked = false;
    for (BlockMachine& machine : machines_) hasWorked |= machine.takeHasWorked();
    hasWorked_ |= hasWorked;
    if (std::ranges::all_of(machines_, &BlockMachine::hasEnded)) return true;
    bool canGoOn = false;
    for (BlockMachine& machine : machines_) canGoOn |= machine.beginTurn();
    if (!canGoOn) raiseFault(abi::Fault::Deadlock);
    if (progress() == before || !hasWorked) break;
  }
  return false;
}

bool ClusterRun::runReadyLanes() {
  bool ran = false;
  for (u32 left = (1U << machines_.size()) - 1; left; left &= ~(1U << running_)) {
    running_ = grid_.shuffled_ ? grid_.shuffled_->chance().pickBit(left) : std::countr_zero(left);
    RunningBlock::change(blocks_[running_]);
    ran |= machines_[running_].runReadyLanes();
  }
  if (std::ranges::all_of(machines_, &BlockMachine::hasArrivedAtClusterBarrier)) {
    std::ranges::for_each(machines_, &BlockMachine::releaseClusterBarrier);
  }
  return ran;
}

void ClusterRun::report(const GuardOutcome& outcome, const Dim3& block) {
  if (outcome.fault == abi::Fault::None || grid_.stopped_.exchange(true)) return;
  if (observer_) observer_->onFault(outcome.fault);
  if (workspace_ && workspace_->isReachedAsShared(outcome.hostAddress))
    return grid_.host_.onFault(
        {outcome.fault, block, 0, "it is outside the block's shared memory"});
  const u64 address = outcome.hostAddress ? outcome.hostAddress - grid_.launch_.hostOffset : 0;
  grid_.host_.onFault({outcome.fault, block, address, outcome.cause});
}

BulkCopies& ClusterRun::bulkCopies() {
  if (!bulkCopies_) {
    bulkCopies_ =
        std::make_unique<BulkCopies>(grid_.launch_, *workspace_, observer_.get(),
                                     shuffledServices_ ? &shuffledServices_->copies() : nullptr);
  }
  return *bulkCopies_;
}

u64 ClusterRun::serve(abi::Block* block, u32 thread, abi::Service service, const u64* arguments) {
  ClusterRun& cluster = *static_cast<MemberBlock*>(block)->cluster;
  if (service == abi::Service::BulkCopy) {
    abi::BulkCopy copy;
    static_assert(sizeof copy == abi::kServiceArguments * sizeof *arguments);
    std::memcpy(static_cast<void*>(&copy), arguments, sizeof copy);
    cluster.bulkCopies().issue(copy, *block, thread);
    return 0;
  }
  const ServiceArguments list(arguments, abi::kServiceArguments);
  if (ShuffledServices* shuffled = cluster.shuffledServices_.get()) {
    if (ShuffledServices::includes(service))
      return shuffled->serve(service, list, block->rank * abi::kMaxBlockThreads + thread);
    if (service >= abi::Service::GetParameterBuffer) shuffled->noteForeignWrite();
  }
  return cluster.grid_.host_.serve(service, list,
                                   {block->index, placeOf(thread, block->launch->block)});
}

void ClusterRun::preempt(abi::Block* block) {
  ClusterRun& cluster = *static_cast<MemberBlock*>(block)->cluster;
  cluster.grid_.shuffled_->preempt(cluster);
}

const u32* ClusterRun::observe(abi::Block* block, u32 site, u32 warp, u32 lanes,
                               const abi::EventOperands* operands, abi::LaneRows rows) {
  return static_cast<MemberBlock*>(block)->observer->onEvent(
      site, block->rank * Observer::kMostWarps + warp, lanes, *operands, rows);
}

}  // namespace hostwarp::engine
