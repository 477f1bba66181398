// Recognises and creates calls to primitives: those of device/primitives.h, and the ones that the
// back end's own passes leave for each other.
#pragma once

#include <llvm/ADT/ArrayRef.h>

namespace llvm {
class CallInst;
class Function;
class IRBuilderBase;
class Module;
class Type;
class Value;
}  // namespace llvm

namespace hostwarp::compiler {

enum class Primitive {
  None,

  Thread,
  Lane,
  ThreadIndex,
  BlockSize,
  BlockIndex,
  GridSize,
  ClusterSize,
  ClusterRank,
  LaunchFact,
  Multiprocessor,
  FirstWarpSlot,
  Parameters,
  SharedBase,
  LocalBase,
  LocalBytes,
  StaticSharedBytes,
  ShortAddress,
  GenericAddress,
  Shuffle,
  Ballot,
  Tile,     // i32 (all lanes, operation, inputs...): see ir/tiles.h
  RunTile,  // void (all lanes, operation, the registers of outputs and inputs)
  SyncWarp,
  ActiveLanes,
  Barrier,
  BarrierCount,
  BarrierArrive,
  ClusterArrive,
  ClusterWait,
  CopyIssue,
  CopyBulk,
  CopyCommit,
  CopyWait,
  CopyAttach,
  CopyTest,
  LaunchDependents,
  AwaitPrerequisite,
  Clock,
  Yield,
  Exit,
  Fault,
  Service,
  Count,
  GlobalAccess,
  TileResult,  // i32 (tile, index)

  Parameter,     // T (offset)
  Symbol,        // ptr (index into KernelIr::symbols)
  Table,         // i64 (constant global): its device address
  StackBytes,    // i64 ()
  CheckAligned,  // void (address or the part of it that matters, alignment)
  // void (bytes, stripe, stripes): prefetches `bytes` beyond the next access. That access is one of
  // the stripes of a tile, each of which holds an element for every thread of the block.
  Prefetch,
  PrefetchSteps,      // void (count): likewise, by `count` times the access's last step
  AllPresent,         // i1 (members): whether a warp operation has nobody to wait for
  IsFirstLane,        // i1 (): among those of its gang that are here
  OfFirstLane,        // T (T): that lane's value
  Suspend,            // void (point, abi::Wait, operands...); the thread's region then ends
  ResumePoint,        // i32 ()
  Result,             // i32 (): what the wait that just ended gave
  Save,               // void (slot, T)
  Restore,            // T (slot)
  ReadTileRegister,   // i32 (number)
  WriteTileRegister,  // void (number, T)
  Preempt,            // void (): see abi::Block::preempt
  ShowFrame,          // void (address): see debug/variables.h

  // For the checker: see abi/check.h.
  Anchor,              // T (address, site): the start of an array
  Unset,               // T (): the value of a variable that has been given none
  Bound,               // i64 (offset in Launch::bounds)
  Observe,             // void or i32 (site, operands...)
  ObserveUnlessBelow,  // void (value, limit, site, operands...)
};

// None for anything but a primitive, or a call to one.
Primitive primitiveOf(const llvm::Value* value);

// Depends only on its operands and on which thread asks.
bool isPure(Primitive primitive);
bool isWarpOperation(Primitive primitive);  // Names the members that it waits for.
bool isBarrier(Primitive primitive);

// Tells LLVM what each declared primitive may do, whatever its front end said.
void describePrimitives(llvm::Module& module);

llvm::CallInst* callPrimitive(llvm::IRBuilderBase& builder, Primitive primitive, llvm::Type* result,
                              llvm::ArrayRef<llvm::Value*> operands = {});

llvm::SmallVector<llvm::CallInst*> callsTo(llvm::Function& function, Primitive primitive);

uint64_t constantOperand(const llvm::CallInst& call, unsigned index);

}  // namespace hostwarp::compiler
