// Each thread numbers its groups of wgmma from 1. A sum carries the number of its group, as a
// ticket, wherever it is only copied.
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>

#include "compiler/check/event_builder.h"
#include "compiler/check/passes.h"
#include "compiler/ir/llvm_passes.h"
#include "compiler/ir/tiles.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;
using abi::TileOperation;

bool isAsynchronous(const Value* value) {
  return primitiveOf(value) == Primitive::Tile &&
         operationOf(*cast<CallInst>(value)).has(TileOperation::kIsAsynchronous);
}

// Compilers pack and unpack registers wherever they like.
bool onlyCopies(const Instruction& instruction) {
  return isa<PHINode, SelectInst, BitCastInst, TruncInst, ZExtInst, FreezeInst, InsertElementInst,
             ExtractElementInst, InsertValueInst, ExtractValueInst>(instruction) ||
         instruction.isBitwiseLogicOp() || instruction.isLogicalShift() ||
         primitiveOf(&instruction) == Primitive::TileResult;
}

// One wgmma may start from the sums of another that is still running.
bool isAddend(const Use& use) {
  return isAsynchronous(use.getUser()) &&
         use.getOperandNo() < kFirstTileInput + operationOf(*cast<CallInst>(use.getUser())).sums();
}

class Tickets {
 public:
  Tickets(KernelIr& kernel, ArrayRef<CallInst*> products)
      : function_(kernel.function),
        builder_(function_.getContext(), kernel.sites),
        i32_(builder_.getInt32Ty()) {
    builder_.SetInsertPoint(function_.getEntryBlock().begin());
    for (Value** counter : {&open_, &firstPending_}) {
      *counter = builder_.CreateAlloca(i32_);
      builder_.CreateStore(builder_.getInt32(1), *counter);
    }
    carriers_.insert_range(products);
    for (size_t index = 0; index < carriers_.size(); ++index) {
      for (User* user : carriers_[index]->users())
        if (onlyCopies(*cast<Instruction>(user))) carriers_.insert(cast<Instruction>(user));
    }
  }

  void run() {
    SmallVector<PHINode*> phis;
    for (BasicBlock* block : ReversePostOrderTraversal(&function_)) {
      tested_.clear();
      for (Instruction* instruction : to_vector(make_pointer_range(*block))) {
        builder_.moveBefore(*instruction);
        count(*instruction);
        if (!onlyCopies(*instruction)) testOperands(*instruction);
        if (!carriers_.contains(instruction)) continue;
        if (auto* phi = dyn_cast<PHINode>(instruction)) phis.push_back(phi);
        Value* ticket = derive(*instruction);
        tickets_[instruction] = ticket;
      }
    }
    for (PHINode* phi : phis) {
      for (auto [value, block] : zip(phi->incoming_values(), phi->blocks()))
        cast<PHINode>(tickets_[phi])->addIncoming(of(value), block);
    }
  }

 private:
  Value* of(Value* value) {
    Value* ticket = tickets_.lookup(value);
    return ticket ? ticket : builder_.getInt32(0);
  }

  void count(Instruction& instruction) {
    const Primitive primitive = primitiveOf(&instruction);
    if (primitive != Primitive::CopyCommit && primitive != Primitive::CopyWait) return;
    const auto& call = cast<CallInst>(instruction);
    if (constantOperand(call, 0) != static_cast<unsigned>(abi::Completion::MatrixGroup)) return;
    Value* open = builder_.CreateLoad(i32_, open_);
    if (primitive == Primitive::CopyCommit) {
      builder_.CreateStore(builder_.CreateAdd(open, builder_.getInt32(1)), open_);
      return;
    }
    Value* pending = builder_.CreateSub(open, call.getArgOperand(1));
    builder_.CreateStore(builder_.CreateBinaryIntrinsic(Intrinsic::smax, pending,
                                                        builder_.CreateLoad(i32_, firstPending_)),
                         firstPending_);
  }

  Value* derive(Instruction& carrier) {
    if (isAsynchronous(&carrier)) return builder_.CreateLoad(i32_, open_);
    if (isa<PHINode>(carrier)) return builder_.CreatePHI(i32_, carrier.getNumOperands());
    if (auto* select = dyn_cast<SelectInst>(&carrier);
        select && !select->getCondition()->getType()->isVectorTy())
      return builder_.CreateSelect(select->getCondition(), of(select->getTrueValue()),
                                   of(select->getFalseValue()));
    Value* latest = nullptr;
    for (Value* operand : carrier.operands()) {
      Value* ticket = tickets_.lookup(operand);
      if (ticket && ticket != latest)
        latest = latest ? builder_.CreateBinaryIntrinsic(Intrinsic::umax, latest, ticket) : ticket;
    }
    return latest;
  }

  void testOperands(Instruction& user) {
    for (const Use& use : user.operands()) {
      Value* ticket = tickets_.lookup(use);
      if (!ticket || isAddend(use)) continue;
      if (auto* store = dyn_cast<StoreInst>(&user)) ticket = unlessLocal(*store, ticket);
      if (!tested_.insert(ticket).second) continue;
      builder_.observeUnlessBelow(ticket, builder_.CreateLoad(i32_, firstPending_),
                                  {abi::KernelEvent::UsePendingSum}, {});
    }
  }

  // A store to local memory may be only a spill, so it does not count as a use.
  Value* unlessLocal(StoreInst& store, Value* ticket) {
    if (Access(store).isShared()) return ticket;
    Type* i64 = builder_.getInt64Ty();
    if (isa<AllocaInst>(getUnderlyingObject(store.getPointerOperand())))
      return builder_.getInt32(0);
    Value* offset = builder_.CreateSub(builder_.integerOf(store.getPointerOperand()),
                                       callPrimitive(builder_, Primitive::LocalBase, i64));
    Value* isLocal =
        builder_.CreateICmpULT(offset, callPrimitive(builder_, Primitive::LocalBytes, i64));
    return builder_.CreateSelect(isLocal, builder_.getInt32(0), ticket);
  }

  Function& function_;
  EventBuilder builder_;
  Type* i32_;
  Value* open_ = nullptr;  // The group that the next commit ends.
  Value* firstPending_ = nullptr;
  SetVector<Instruction*> carriers_;
  DenseMap<Value*, Value*> tickets_;
  SmallPtrSet<Value*, 8> tested_;  // Already tested in this block; a finished group stays so.
};

}  // namespace

void checkPendingSums(KernelIr& kernel) {
  if (kernel.variant.checks != abi::Checks::All) return;
  SmallVector<CallInst*> products = callsTo(kernel.function, Primitive::Tile);
  erase_if(products, [](const CallInst* tile) { return !isAsynchronous(tile); });
  if (products.empty()) return;
  promoteRegisters(kernel.function);
  Tickets(kernel, products).run();
  promoteRegisters(kernel.function);
}

}  // namespace hostwarp::compiler
