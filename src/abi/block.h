// What compiled kernels and the engine agree on.
#pragma once

#include "abi/check.h"
#include "abi/kernel.h"
#include "abi/tiles.h"

namespace hostwarp::abi {

// What suspended lanes wait for. The comments name their operands in the mailbox.
enum class Wait : u32 {
  Nothing,
  Turn,           // (whether they have long been doing nothing but poll) Others to run for a while.
  Change,         // (shared address, bits, the word as it was) Those bits to change, or a turn.
  BlockBarrier,   // Barrier 0, for the whole block.
  Barrier,        // (id, threads, vote); the result is the number of votes.
  BarrierArrive,  // (id, threads)
  ClusterArrive,
  ClusterWait,
  Shuffle,   // (members, value, source lane)
  Ballot,    // (members, vote)
  SyncWarp,  // (members)
};

// Lanes of one warp that suspended together.
struct Suspension {
  u32 point;  // Where they resume. The kernel starts at point 0.
  u32 lanes;
  Wait wait;
};

struct alignas(64) Mailbox {
  static constexpr u32 kOperands = 3;

  u32 operands[kOperands][kWarpSize];
  u32 result[kWarpSize];
};

struct Block {
  const Launch* launch;
  Dim3 index;
  u32 rank;  // In its cluster.
  u32 multiprocessor, firstWarpSlot;

  // Host addresses.
  char* shared;  // Of shared address 0.
  char* local;
  char* frame;    // Values that outlive a suspension.
  u64* counters;  // With coverage. Not shared with any other running block.
  u64 localBytes;
  u64 stackBytes;  // Of each thread. The stacks follow the fixed local memory of all threads.

  u64 (*serve)(Block* block, u32 thread, Service service, const u64* arguments);
  void (*fault)(Fault fault);  // Does not return.
  u64 (*clock)();
  TileRoutine tileRoutines[kVectorUnits];
  void (*preempt)(Block* block);  // When shuffled. Other warps and blocks may run meanwhile.
  // With checks. Returns each lane's result.
  const u32* (*observe)(Block* block, u32 site, u32 warp, u32 lanes, const EventOperands* operands,
                        LaneRows rows);

  // Registered host memory lies within these bounds, where the host offset must be asked for.
  u64 registeredStart, registeredSpan;
  u64 (*hostOffsetOf)(const Launch* launch, u64 address, Use use);

  // For Code::step alone.
  Mailbox* mailbox;
  u32 liveLanes;  // Those of the warp that have not exited.
  // Called at each suspension by a kernel with line information, so that the report of a hang can
  // name the line: a kernel that only waits is seldom caught in its own code.
  void (*noteSuspension)(Block* block);
  u64 latestSuspension = 0;  // An address within that call.
  u32 suspensionCount;
  Suspension suspensions[kWarpSize];
};

// A kernel has one of the two entry points.
struct Code {
  // Runs whole blocks, from block->index up to the x index `endX`.
  void (*runBlocks)(Block* block, u32 endX);
  // Runs `lanes` of one warp from `point`, until each has exited or is in block->suspensions.
  void (*step)(Block* block, u32 warp, u32 point, u32 lanes);

  const u64* nativeFrameBytes;  // The native stack that the entry point needs.
  u32 frameBytes;
  u32 sharedBytes;  // Where dynamic shared memory starts.
  u32 localBytes;   // Of each thread, for a thread count rounded up to kMaxWidth.
  u32 usesStack;
  u32 stackBytes;  // What its calls need without recursion, which the limit does not count.
  u32 yields;
  u32 needsWarpSlots;  // It reads Block::multiprocessor or firstWarpSlot.
  u32 sharedGranule;   // Shared memory is aligned to this, and its size is rounded up to it.
};

constexpr u32 kMaxWidth = 256;

// Kernels read a shared address as signed, and may stray this much further either way.
constexpr u32 kSharedSlack = 1 << 20;

}  // namespace hostwarp::abi
