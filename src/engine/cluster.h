// The blocks that run together on one thread. Outside cluster launches that is a single block.
#pragma once

#include <vector>

#include "abi/block.h"
#include "engine/block_machine.h"
#include "engine/bulk_copies.h"
#include "engine/coverage_counts.h"
#include "engine/fault_guard.h"
#include "engine/grid_run.h"
#include "engine/shuffled_services.h"
#include "engine/warp_slots.h"
#include "engine/workspace.h"

namespace hostwarp::engine {

class ClusterRun final : public scheduler::ParkedBlock {
 public:
  explicit ClusterRun(GridRun& grid);

  // For a kernel that runs whole blocks: runs [first, last) to their ends.
  void runBlocks(uint64_t first, uint64_t last);

  // For a kernel that runs in steps: becomes cluster `number`, to be run by resume().
  void start(uint64_t number);
  bool resume() override;
  uint64_t number() const { return number_; }
  // See BlockMachine::runAnotherWarp.
  bool runAnotherWarp();

 private:
  struct MemberBlock : abi::Block {
    ClusterRun* cluster;
    Observer* observer;
  };

  void fillUnwrittenMemory();
  MemberBlock makeBlock(abi::u32 rank);
  BulkCopies& bulkCopies();
  bool takeWarpSlots();
  bool runTurns();
  bool runReadyLanes();
  void report(const GuardOutcome& outcome, const abi::Dim3& block);

  static abi::u64 serve(abi::Block* block, abi::u32 thread, abi::Service service,
                        const abi::u64* arguments);

  static void preempt(abi::Block* block);

  static const abi::u32* observe(abi::Block* block, abi::u32 site, abi::u32 warp, abi::u32 lanes,
                                 const abi::EventOperands* operands, abi::LaneRows rows);

  GridRun& grid_;
  const std::unique_ptr<Observer> observer_;
  CoverageCounts coverage_;
  size_t sharedBytes_, stackBytes_, localBytes_;
  Workspace::Lease workspace_;
  std::vector<MemberBlock> blocks_;
  std::vector<BlockMachine> machines_;
  std::vector<std::unique_ptr<WarpSlots>> warpSlots_;
  std::unique_ptr<ShuffledServices> shuffledServices_;
  std::unique_ptr<BulkCopies> bulkCopies_;
  size_t running_ = 0;
  uint64_t number_ = 0;
  uint64_t lastStallRound_ = 0;
  bool hasWorked_ = false;  // Anything but polling, in the current resume().
};

}  // namespace hostwarp::engine
