// Lets the engine interfere with a kernel, for Variant::shuffled.
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/analysis/provenance.h"
#include "compiler/ir/copies.h"
#include "compiler/ir/instructions.h"
#include "compiler/ir/primitives.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;
using abi::Service;

// A checked kernel gets none: the checker finds the same bugs, and needs each access to follow its
// event at once.
bool allowsInterference(const KernelIr& kernel) {
  return kernel.variant.shuffled && kernel.variant.checks == abi::Checks::None;
}

Value* callService(IRBuilderBase& builder, Service service, ArrayRef<Value*> arguments = {}) {
  Type* i64 = builder.getInt64Ty();
  SmallVector<Value*> operands{builder.getInt32(static_cast<unsigned>(service))};
  for (Value* argument : arguments) {
    if (argument->getType()->isPointerTy())
      argument =
          builder.CreatePtrToInt(builder.CreateAddrSpaceCast(argument, builder.getPtrTy()), i64);
    operands.push_back(builder.CreateZExt(argument, i64));
  }
  operands.resize(1 + abi::kServiceArguments, builder.getInt64(0));
  return callPrimitive(builder, Primitive::Service, i64, operands);
}

void deferCopies(Function& function) {
  if (!issuesCopies(function)) return;
  for (CallInst* copy : callsTo(function, Primitive::CopyBulk)) {
    abi::BulkForm form = formOf(*copy);
    form.isLate = true;
    copy->setArgOperand(0, IRBuilder<>(copy).getInt64(std::bit_cast<uint64_t>(form)));
  }
  for (const auto [primitive, service] : {std::pair{Primitive::CopyIssue, Service::CopyIssue},
                                          {Primitive::CopyCommit, Service::CopyCommit},
                                          {Primitive::CopyWait, Service::CopyWait},
                                          {Primitive::CopyAttach, Service::CopyAttach},
                                          {Primitive::CopyTest, Service::CopyTest}}) {
    for (CallInst* call : callsTo(function, primitive)) {
      IRBuilder<> builder(call);
      SmallVector<Value*> arguments(call->args());
      const bool isIssue = primitive == Primitive::CopyIssue;
      if (isIssue) arguments.push_back(builder.getInt1(isa<ConstantPointerNull>(arguments[1])));
      if (!isIssue || !isa<ConstantPointerNull>(arguments[0]))
        callService(builder, service, arguments);
      call->eraseFromParent();
    }
  }
}

// Replaces the wait by a polling loop, to which insertYields later adds a yield.
void pollForPrerequisite(CallInst& wait) {
  BasicBlock* loop = wait.getParent()->splitBasicBlock(&wait);
  BasicBlock* rest = loop->splitBasicBlock(wait.getNextNode());
  loop->getTerminator()->eraseFromParent();
  IRBuilder<> builder(loop);
  builder.SetCurrentDebugLocation(wait.getDebugLoc());
  builder.CreateCondBr(builder.CreateIsNull(callService(builder, Service::HasPrerequisiteEnded)),
                       loop, rest);
  wait.eraseFromParent();
}

// Whether other threads may write what the access touches.
bool mayBeContended(const Access& access, const Provenance& provenance) {
  const Value* root = provenance.rootOf(access.address());
  return !root || !is_contained({Primitive::LocalBase, Primitive::Table, Primitive::Parameters},
                                primitiveOf(root));
}

bool bypassesCache(const Access& access) {
  return access.isOrdered() || access.instruction->hasMetadata(LLVMContext::MD_nontemporal);
}

AtomicOrdering orderingBetweenBlocks(const Instruction& instruction) {
  const std::optional<SyncScope::ID> scope = getAtomicSyncScopeID(&instruction);
  const StringRef name =
      scope ? instruction.getContext().getSyncScopeName(*scope).value_or("") : "";
  if (!scope || name == "block" || name == "cluster") return AtomicOrdering::NotAtomic;
  if (const auto* fence = dyn_cast<FenceInst>(&instruction)) return fence->getOrdering();
  if (const auto* load = dyn_cast<LoadInst>(&instruction)) return load->getOrdering();
  if (const auto* store = dyn_cast<StoreInst>(&instruction)) return store->getOrdering();
  if (const auto* update = dyn_cast<AtomicRMWInst>(&instruction)) return update->getOrdering();
  return cast<AtomicCmpXchgInst>(instruction).getMergedOrdering();
}

void announceOrdering(Instruction& instruction) {
  IRBuilder<> builder(&instruction);
  const AtomicOrdering ordering = orderingBetweenBlocks(instruction);
  if (isReleaseOrStronger(ordering)) callService(builder, Service::ReleaseFence);
  if (isAcquireOrStronger(ordering)) callService(builder, Service::AcquireFence);
}

void announceAccess(const Access& access) {
  IRBuilder<> builder(access.instruction);
  Value* address = access.address();
  Value* bytes = builder.getInt64(access.bytes());
  if (access.value()) {
    callService(builder, access.isUpdate() ? Service::BeforeUpdate : Service::BeforeStore,
                {address, bytes});
    return;
  }
  Value* source = callService(builder, Service::BeforeLoad,
                              {address, bytes, builder.getInt1(bypassesCache(access))});
  access.instruction->setOperand(access.pointerIndex,
                                 builder.CreateIntToPtr(source, builder.getPtrTy()));
}

}  // namespace

void deferAsynchrony(KernelIr& kernel) {
  if (!allowsInterference(kernel)) return;
  deferCopies(kernel.function);
  for (CallInst* trigger : callsTo(kernel.function, Primitive::LaunchDependents)) {
    IRBuilder<> builder(trigger);
    callService(builder, Service::LaunchDependents);
    trigger->eraseFromParent();
  }
  for (CallInst* wait : callsTo(kernel.function, Primitive::AwaitPrerequisite))
    pollForPrerequisite(*wait);
}

void insertInterference(KernelIr& kernel) {
  if (!allowsInterference(kernel)) return;
  const Provenance provenance(kernel.function);
  SmallVector<Instruction*> preempted, ordered;
  SmallVector<Access> global;
  for (Instruction* instruction : instructionsOf(kernel.function)) {
    const Primitive primitive = primitiveOf(instruction);
    if (primitive == Primitive::Prefetch || primitive == Primitive::PrefetchSteps) {
      instruction->eraseFromParent();
      continue;
    }
    if (isBarrier(primitive)) preempted.push_back(instruction);
    if (instruction->isAtomic()) ordered.push_back(instruction);
    const Access access(*instruction);
    if (!access || !mayBeContended(access, provenance)) continue;
    if (access.value()) preempted.push_back(instruction);
    if (!access.isShared()) global.push_back(access);
  }

  // Preemption between a load and a store exposes a lost update, and between two stores a
  // half-written state.
  for (Instruction* instruction : preempted) {
    IRBuilder<> builder(instruction);
    callPrimitive(builder, Primitive::Preempt, builder.getVoidTy());
  }
  // Missing fences matter only if blocks communicate through ordered or uncached reads. Other bugs
  // between blocks are exposed by shuffling the block order.
  const bool communicates = any_of(global, [](const Access& access) {
    return bypassesCache(access) && !access.instruction->use_empty();
  });
  if (!communicates) return;
  for (Instruction* instruction : ordered) announceOrdering(*instruction);
  for (const Access& access : global) announceAccess(access);
}

}  // namespace hostwarp::compiler
