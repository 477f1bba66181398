#include "compiler/passes/split_regions.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "abi/block.h"
#include "compiler/ir/instructions.h"
#include "compiler/ir/llvm_passes.h"
#include "compiler/ir/primitives.h"
#include "compiler/passes/carry_values.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;
using abi::Wait;

// Regions that overlap get copies of their own, up to twice the kernel's size plus this.
constexpr size_t kSpareInstructions = 300;

Function* copyReachable(BasicBlock* start, const Twine& name) {
  Function* original = start->getParent();
  Function* copy = Function::Create(original->getFunctionType(), GlobalValue::InternalLinkage, name,
                                    original->getParent());
  copy->setAttributes(original->getAttributes());
  ValueToValueMapTy map;
  SmallVector<BasicBlock*> blocks;
  for (BasicBlock* block : ReversePostOrderTraversal(start)) {
    blocks.push_back(CloneBasicBlock(block, map, "", copy));
    map[block] = blocks.back();
  }
  for (BasicBlock* block : blocks) {
    for (PHINode& phi : block->phis()) {
      phi.removeIncomingValueIf([&](unsigned i) { return !map.count(phi.getIncomingBlock(i)); },
                                false);
    }
  }
  remapInstructionsInBlocks(blocks, map);
  for (BasicBlock* block : blocks) {
    if (block->getSinglePredecessor()) FoldSingleEntryPHINodes(block);
  }
  return copy;
}

bool isZero(const Value* value) {
  return isa<Constant>(value) && cast<Constant>(value)->isNullValue();
}

bool isForWholeBlock(const CallInst& barrier) {
  return isZero(barrier.getArgOperand(0)) && isZero(barrier.getArgOperand(1));
}

Wait waitOf(const CallInst& call) {
  switch (primitiveOf(&call)) {
    case Primitive::Yield:
      return call.arg_size() == 1 ? Wait::Turn : Wait::Change;
    case Primitive::Barrier:
      return isForWholeBlock(call) ? Wait::BlockBarrier : Wait::Barrier;
    case Primitive::BarrierCount:
      return Wait::Barrier;
    case Primitive::BarrierArrive:
      return Wait::BarrierArrive;
    case Primitive::ClusterArrive:
      return Wait::ClusterArrive;
    case Primitive::ClusterWait:
      return Wait::ClusterWait;
    case Primitive::Shuffle:
      return Wait::Shuffle;
    case Primitive::Ballot:
      return Wait::Ballot;
    case Primitive::SyncWarp:
    case Primitive::RunTile:
      return Wait::SyncWarp;
    default:
      return Wait::Nothing;
  }
}

// Ends the block at `place` by suspending for `call`. Returns the result that `resume` gets.
Value* suspendAt(Instruction* place, CallInst& call, unsigned point, BasicBlock* resume) {
  IRBuilder<> builder(place);
  const Wait wait = waitOf(call);
  SmallVector<Value*> operands{builder.getInt32(point),
                               builder.getInt32(static_cast<unsigned>(wait))};
  if (wait != Wait::BlockBarrier) {
    for (Value* operand : make_range(
             call.arg_begin(), wait == Wait::SyncWarp ? call.arg_begin() + 1 : call.arg_end())) {
      operands.push_back(builder.CreateZExt(operand, builder.getInt32Ty()));
    }
  }
  if (wait == Wait::Barrier && call.arg_size() == 2) operands.push_back(builder.getInt32(0));
  callPrimitive(builder, Primitive::Suspend, builder.getVoidTy(), operands);
  builder.CreateRetVoid();
  place->eraseFromParent();

  builder.SetInsertPoint(resume, resume->begin());
  return call.use_empty() ? nullptr : callPrimitive(builder, Primitive::Result, call.getType());
}

BasicBlock* cutAlways(CallInst& call, unsigned point) {
  BasicBlock* head = call.getParent();
  BasicBlock* resume = head->splitBasicBlock(&call);
  if (Value* result = suspendAt(head->getTerminator(), call, point, resume)) {
    call.replaceAllUsesWith(result);
  }
  call.eraseFromParent();
  return resume;
}

BasicBlock* cutIfMembersAreMissing(CallInst& call, unsigned point) {
  IRBuilder<> builder(&call);
  Value* allPresent =
      callPrimitive(builder, Primitive::AllPresent, builder.getInt1Ty(), call.getArgOperand(0));
  Instruction* present = nullptr;
  Instruction* missing = nullptr;
  SplitBlockAndInsertIfThenElse(allPresent, &call, &present, &missing);
  BasicBlock* join = call.getParent();
  // If members are missing, the engine performs the operation itself, since lanes may be at
  // different call sites. Only RunTile still runs here after the wait.
  if (primitiveOf(&call) != Primitive::RunTile) call.moveBefore(present->getIterator());

  BasicBlock* resume = BasicBlock::Create(call.getContext(), "", call.getFunction(), join);
  BranchInst::Create(join, resume);
  if (Value* result = suspendAt(missing, call, point, resume)) {
    PHINode* either = PHINode::Create(call.getType(), 2, "", join->begin());
    call.replaceAllUsesWith(either);
    either->addIncoming(&call, call.getParent());
    either->addIncoming(result, resume);
  }
  return resume;
}

void numberWarpOperations(Function& function) {
  IRBuilder<> builder(function.getContext());
  unsigned count = 0;
  for (CallInst* call : instructionsOf<CallInst>(function)) {
    if (!isWarpOperation(primitiveOf(call))) continue;
    call->setMetadata(
        kWarpOperationMark,
        MDNode::get(function.getContext(), ConstantAsMetadata::get(builder.getInt32(count++))));
  }
}

// Returns the block that each point resumes at.
SmallVector<BasicBlock*> cut(Function& function, function_ref<bool(Instruction&)> parks,
                             Regions& regions) {
  SmallVector<CallInst*> calls;
  for (BasicBlock* block : ReversePostOrderTraversal(&function)) {
    bool isWarpWhole = false;  // A matrix instruction has just brought all lanes together.
    for (Instruction& instruction : *block) {
      const Primitive primitive = primitiveOf(&instruction);
      const bool suspends = isBarrier(primitive) || primitive == Primitive::Yield;
      if (suspends || (isWarpOperation(primitive) && parks(instruction) && !isWarpWhole))
        calls.push_back(cast<CallInst>(&instruction));
      isWarpWhole = (isWarpWhole && !suspends) || primitive == Primitive::RunTile;
    }
  }
  SmallVector<BasicBlock*> resumes(calls.size() + 1, &function.getEntryBlock());
  // Last to first, because a cut moves the rest of the block.
  for (unsigned point = calls.size(); point > 0; --point) {
    CallInst* call = calls[point - 1];
    const Primitive primitive = primitiveOf(call);
    regions.yields |= primitive == Primitive::Yield;
    regions.onlyBlockBarriers &=
        (primitive == Primitive::Barrier || primitive == Primitive::BarrierCount) &&
        isForWholeBlock(*call);
    const auto cutter = isWarpOperation(primitive) ? cutIfMembersAreMissing : cutAlways;
    resumes[point] = cutter(*call, point);
  }
  return resumes;
}

void addDispatch(Function& function, ArrayRef<BasicBlock*> resumes) {
  IRBuilder<> builder(BasicBlock::Create(function.getContext(), "", &function, resumes.front()));
  SwitchInst* dispatch = builder.CreateSwitch(
      callPrimitive(builder, Primitive::ResumePoint, builder.getInt32Ty()), resumes.front());
  for (unsigned point = 1; point < resumes.size(); ++point) {
    dispatch->addCase(builder.getInt32(point), resumes[point]);
  }
}

bool copiesAreAffordable(const Function& function, ArrayRef<BasicBlock*> resumes) {
  const size_t budget = 2 * size_t{function.getInstructionCount()} + kSpareInstructions;
  size_t total = 0;
  for (BasicBlock* resume : resumes) {
    for (BasicBlock* block : depth_first(resume)) total += block->size();
    if (total > budget) return false;
  }
  return true;
}

}  // namespace

Regions splitRegions(Function& kernel, bool parkWarpOperations, const WarpOperations& parked) {
  Regions regions;
  Function* whole = copyReachable(&kernel.getEntryBlock(), "regions");
  numberWarpOperations(*whole);
  const auto parks = [&](Instruction& operation) {
    return parkWarpOperations || parked.contains(numberOfWarpOperation(operation));
  };
  const SmallVector<BasicBlock*> resumes = cut(*whole, parks, regions);
  if (resumes.size() > 1) {
    addDispatch(*whole, resumes);
    regions.slots = carryValues(*whole);
    removeDeadCode(*whole);
  }
  if (resumes.size() > 1 && copiesAreAffordable(*whole, resumes)) {
    for (unsigned point = 0; point < resumes.size(); ++point) {
      regions.list.push_back(
          {copyReachable(resumes[point], "region" + Twine(point)), {point}, {nullptr}});
    }
    whole->eraseFromParent();
  } else {
    regions.list.push_back(
        {whole, to_vector<1>(seq<unsigned>(resumes.size())), {resumes.begin(), resumes.end()}});
  }
  for (const Region& region : regions.list) closeLoops(*region.function);
  return regions;
}

}  // namespace hostwarp::compiler
