#include "compiler/ir/primitives.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace hostwarp::compiler {
namespace {

using namespace llvm;

constexpr StringLiteral kPrefix = "__hw_";

enum class Effect {
  None,
  Fixed,   // No effect either, but must stay beside the call that it belongs to.
  Hidden,  // Must stay in place and in order, but touches no memory that the kernel can see.
  Memory,
};

struct PrimitiveRow {
  Primitive primitive;
  StringLiteral name;
  Effect effect;
  bool isOverloaded = false;  // Its name is followed by a dot and its types.
};

constexpr PrimitiveRow kDefinitions[] = {
    {Primitive::None, "", Effect::Memory},
    {Primitive::Thread, "thread", Effect::None},
    {Primitive::Lane, "lane", Effect::None},
    {Primitive::ThreadIndex, "thread_index", Effect::None},
    {Primitive::BlockSize, "block_size", Effect::None},
    {Primitive::BlockIndex, "block_index", Effect::None},
    {Primitive::GridSize, "grid_size", Effect::None},
    {Primitive::ClusterSize, "cluster_size", Effect::None},
    {Primitive::ClusterRank, "cluster_rank", Effect::None},
    {Primitive::LaunchFact, "launch_fact", Effect::None},
    {Primitive::Multiprocessor, "multiprocessor", Effect::None},
    {Primitive::FirstWarpSlot, "first_warp_slot", Effect::None},
    {Primitive::Parameters, "parameters", Effect::None},
    {Primitive::SharedBase, "shared_base", Effect::None},
    {Primitive::LocalBase, "local_base", Effect::None},
    {Primitive::LocalBytes, "local_bytes", Effect::None},
    {Primitive::StaticSharedBytes, "static_shared_bytes", Effect::None},
    {Primitive::ShortAddress, "short_address", Effect::None},
    {Primitive::GenericAddress, "generic_address", Effect::None},
    {Primitive::Shuffle, "shuffle", Effect::Hidden},
    {Primitive::Ballot, "ballot", Effect::Hidden},
    {Primitive::Tile, "tile", Effect::Hidden, true},
    {Primitive::RunTile, "run_tile", Effect::Memory, true},
    {Primitive::SyncWarp, "sync_warp", Effect::Memory},
    {Primitive::ActiveLanes, "active_lanes", Effect::Hidden},
    {Primitive::Barrier, "barrier", Effect::Memory},
    {Primitive::BarrierCount, "barrier_count", Effect::Memory},
    {Primitive::BarrierArrive, "barrier_arrive", Effect::Memory},
    {Primitive::ClusterArrive, "cluster_arrive", Effect::Memory},
    {Primitive::ClusterWait, "cluster_wait", Effect::Memory},
    {Primitive::CopyIssue, "copy_issue", Effect::Memory, true},
    {Primitive::CopyBulk, "copy_bulk", Effect::Memory},
    {Primitive::CopyCommit, "copy_commit", Effect::Memory},
    {Primitive::CopyWait, "copy_wait", Effect::Memory},
    {Primitive::CopyAttach, "copy_attach", Effect::Memory},
    {Primitive::CopyTest, "copy_test", Effect::Memory},
    {Primitive::LaunchDependents, "launch_dependents", Effect::Memory},
    {Primitive::AwaitPrerequisite, "await_prerequisite", Effect::Memory},
    {Primitive::Clock, "clock", Effect::Hidden},
    {Primitive::Yield, "yield", Effect::Memory, true},
    {Primitive::Exit, "exit", Effect::Memory},
    {Primitive::Fault, "fault", Effect::Memory},
    {Primitive::Service, "service", Effect::Memory},
    {Primitive::Count, "count", Effect::Hidden, true},
    {Primitive::GlobalAccess, "global_access", Effect::Hidden},
    {Primitive::TileResult, "tile_result", Effect::Fixed},
    {Primitive::Parameter, "parameter", Effect::None, true},
    {Primitive::Symbol, "symbol", Effect::None},
    {Primitive::Table, "table", Effect::None},
    {Primitive::StackBytes, "stack_bytes", Effect::None},
    {Primitive::CheckAligned, "check_aligned", Effect::Hidden, true},
    {Primitive::Prefetch, "prefetch", Effect::Hidden},
    {Primitive::PrefetchSteps, "prefetch_steps", Effect::Hidden},
    {Primitive::AllPresent, "all_present", Effect::Hidden},
    {Primitive::IsFirstLane, "is_first_lane", Effect::Hidden},
    {Primitive::OfFirstLane, "of_first_lane", Effect::Hidden, true},
    {Primitive::Suspend, "suspend", Effect::Memory, true},
    {Primitive::ResumePoint, "resume_point", Effect::Hidden},
    {Primitive::Result, "result", Effect::Hidden},
    {Primitive::Save, "save", Effect::Hidden, true},
    {Primitive::Restore, "restore", Effect::Hidden, true},
    {Primitive::ReadTileRegister, "read_tile_register", Effect::Hidden},
    {Primitive::WriteTileRegister, "write_tile_register", Effect::Hidden, true},
    {Primitive::Preempt, "preempt", Effect::Memory},
    {Primitive::ShowFrame, "show_frame", Effect::Memory},
    {Primitive::Anchor, "anchor", Effect::None, true},
    {Primitive::Unset, "unset", Effect::None, true},
    {Primitive::Bound, "bound", Effect::None},
    {Primitive::Observe, "observe", Effect::Memory, true},
    {Primitive::ObserveUnlessBelow, "observe_unless_below", Effect::Memory, true},
};

constexpr const PrimitiveRow& definitionOf(Primitive primitive) {
  return kDefinitions[static_cast<int>(primitive)];
}
static_assert(std::ranges::all_of(kDefinitions, [](const PrimitiveRow& definition) {
  return &definitionOf(definition.primitive) == &definition;
}));

void describe(Function& function, Primitive primitive) {
  function.setAttributes({});
  function.setDoesNotThrow();
  if (primitive == Primitive::Exit || primitive == Primitive::Fault) {
    function.setDoesNotReturn();
  } else if (isPure(primitive)) {
    function.setDoesNotAccessMemory();
    function.setWillReturn();
    function.setSpeculatable();
  } else {
    function.setConvergent();
    if (definitionOf(primitive).effect == Effect::Hidden) {
      function.setOnlyAccessesInaccessibleMemory();
    } else if (definitionOf(primitive).effect == Effect::Fixed) {
      function.setDoesNotAccessMemory();
      function.setWillReturn();
    }
  }
}

}  // namespace

Primitive primitiveOf(const Value* value) {
  static const StringMap<Primitive> byName = [] {
    StringMap<Primitive> map;
    for (const PrimitiveRow& definition : kDefinitions) map[definition.name] = definition.primitive;
    return map;
  }();
  if (const auto* call = dyn_cast<CallInst>(value)) value = call->getCalledOperand();
  const auto* function = dyn_cast<Function>(value);
  if (!function || function->isIntrinsic()) return Primitive::None;
  StringRef name = function->getName();
  return name.consume_front(kPrefix) ? byName.lookup(name.split('.').first) : Primitive::None;
}

bool isPure(Primitive primitive) { return definitionOf(primitive).effect == Effect::None; }

bool isWarpOperation(Primitive primitive) {
  return primitive >= Primitive::Shuffle && primitive <= Primitive::SyncWarp;
}

bool isBarrier(Primitive primitive) {
  return primitive >= Primitive::Barrier && primitive <= Primitive::ClusterWait;
}

void describePrimitives(Module& module) {
  for (Function& function : module) {
    const Primitive primitive = primitiveOf(&function);
    if (primitive == Primitive::None) continue;
    describe(function, primitive);
    for (User* user : function.users()) {
      if (auto* call = dyn_cast<CallInst>(user)) call->setAttributes({});
    }
  }
}

CallInst* callPrimitive(IRBuilderBase& builder, Primitive primitive, Type* result,
                        ArrayRef<Value*> operands) {
  SmallVector<Type*> types;
  for (Value* operand : operands) types.push_back(operand->getType());

  const PrimitiveRow& definition = definitionOf(primitive);
  SmallString<48> name({kPrefix, definition.name});
  if (definition.isOverloaded) {
    raw_svector_ostream stream(name);
    stream << '.' << *result;
    for (Type* type : types) stream << '.' << *type;
  }
  Module& module = *builder.GetInsertBlock()->getModule();
  Function* function = module.getFunction(name);
  if (!function) {
    function = Function::Create(FunctionType::get(result, types, false),
                                GlobalValue::ExternalLinkage, name, module);
    describe(*function, primitive);
  }
  return builder.CreateCall(function, operands);
}

SmallVector<CallInst*> callsTo(Function& function, Primitive primitive) {
  SmallVector<CallInst*> calls;
  for (Instruction& instruction : instructions(function)) {
    if (primitiveOf(&instruction) == primitive) calls.push_back(cast<CallInst>(&instruction));
  }
  return calls;
}

uint64_t constantOperand(const CallInst& call, unsigned index) {
  return cast<ConstantInt>(call.getArgOperand(index))->getZExtValue();
}

}  // namespace hostwarp::compiler
