#include "compiler/check/taints.h"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/ir/tiles.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;
using namespace PatternMatch;
using abi::KernelEvent;
using abi::Site;

constexpr uint32_t kOrigin = abi::kLeastTaint - 1;  // With the flag for a computed value.
constexpr uint32_t kAllBytes = ~kOrigin;
constexpr unsigned kMostBytes = 16;

// Throughout, null stands for the taint of a value that is always defined.
class Taints {
 public:
  Taints(const EventCalls& events, uint32_t unsetSite, EventBuilder& builder)
      : events_(events), unsetSite_(unsetSite), builder_(builder) {}

  void run(ArrayRef<Instruction*> instructions) {
    findSuspects(instructions);
    SmallVector<PHINode*> phis;
    for (Instruction* instruction : instructions) {
      builder_.moveBefore(*instruction);
      if (auto* phi = dyn_cast<PHINode>(instruction)) {
        if (!suspects_.contains(phi)) continue;
        taints_[phi] = builder_.CreatePHI(builder_.getInt32Ty(), phi->getNumIncomingValues());
        phis.push_back(phi);
        continue;
      }
      checkUses(*instruction);
      if (!suspects_.contains(instruction)) continue;
      builder_.moveAfter(*instruction);
      Value* taint = derive(*instruction);
      taints_[instruction] = taint;
    }
    for (PHINode* phi : phis) {
      for (auto [value, block] : zip(phi->incoming_values(), phi->blocks())) {
        cast<PHINode>(taints_[phi])->addIncoming(orClean(of(value)), block);
      }
    }
  }

 private:
  bool isSource(Instruction* instruction) const {
    if (is_contained({Primitive::Shuffle, Primitive::Unset}, primitiveOf(instruction))) return true;
    const CallInst* event = events_.lookup(instruction);
    return event && !event->getType()->isVoidTy();
  }

  void findSuspects(ArrayRef<Instruction*> instructions) {
    SmallVector<Instruction*> work;
    copy_if(instructions, std::back_inserter(work), [&](Instruction* i) { return isSource(i); });
    while (!work.empty()) {
      Instruction* value = work.pop_back_val();
      if (!suspects_.insert(value).second) continue;
      for (User* user : value->users()) {
        auto* next = cast<Instruction>(user);
        const bool endsHere =
            next->getType()->isVoidTy() || Access(*next) || primitiveOf(next) == Primitive::Service;
        if (!endsHere) work.push_back(next);
      }
    }
  }

  Value* of(Value* value) const { return taints_.lookup(value); }
  Value* orClean(Value* taint) { return taint ? taint : builder_.getInt32(0); }
  Value* isClean(Value* taint) {
    return builder_.CreateICmpULT(orClean(taint), builder_.getInt32(abi::kLeastTaint));
  }

  // ---- Where undefined values matter ----

  void observeIfTainted(Value* taint, const Site& site, ArrayRef<Value*> operands) {
    if (!taint) return;
    builder_.observeUnlessBelow(taint, builder_.getInt32(abi::kLeastTaint), site, operands);
  }

  void checkUse(Value* value, uint32_t flags) {
    observeIfTainted(of(value), {KernelEvent::UseUndefined, flags}, of(value));
  }

  void checkUses(Instruction& instruction) {
    if (const Access access(instruction); access) {
      checkUse(access.address(), Site::kDecidesAddress);
      if (isa<AtomicRMWInst>(instruction)) checkUse(*access.value(), 0);
      if (!isa<StoreInst>(instruction) || !events_.contains(&instruction)) return;
      Value* taint = of(*access.value());
      observeIfTainted(taint, siteOf(KernelEvent::WriteUndefined, access),
                       {builder_.integerOf(access.address()), taint});
    } else if (isa<BranchInst, SwitchInst>(instruction)) {
      checkUse(instruction.getOperand(0), Site::kDecidesBranch);
    } else if (primitiveOf(&instruction) == Primitive::Service) {
      for (Value* argument : cast<CallInst>(instruction).args()) checkUse(argument, 0);
    }
  }

  // ---- Operations on taints ----

  static unsigned bytesIn(Type* type) {
    if (type->isPointerTy()) return sizeof(uint64_t);
    return std::min<unsigned>(divideCeil(type->getPrimitiveSizeInBits(), 8), kMostBytes);
  }
  static uint32_t firstBytes(unsigned count) { return maskTrailingOnes<uint32_t>(count); }

  Value* keep(Value* taint, uint32_t bytes) {
    return taint ? builder_.CreateAnd(taint, bytes << abi::kTaintBytesShift | kOrigin) : nullptr;
  }

  // Towards the high bytes if the distance is positive.
  Value* move(Value* taint, int distance, unsigned fromBytes, unsigned toBytes) {
    if (!taint || std::abs(distance) >= int{kMostBytes}) return nullptr;
    Value* bytes = builder_.CreateAnd(taint, firstBytes(fromBytes) << abi::kTaintBytesShift);
    bytes =
        distance >= 0 ? builder_.CreateShl(bytes, distance) : builder_.CreateLShr(bytes, -distance);
    return builder_.CreateOr(
        builder_.CreateAnd(bytes, firstBytes(toBytes) << abi::kTaintBytesShift),
        builder_.CreateAnd(taint, kOrigin));
  }

  Value* worse(Value* one, Value* other) {
    if (!one || !other) return one ? one : other;
    return builder_.CreateBinaryIntrinsic(Intrinsic::umax, one, other);
  }

  Value* unite(Value* one, Value* other) {
    if (!one || !other) return one ? one : other;
    return builder_.CreateOr(worse(one, other),
                             builder_.CreateAnd(builder_.CreateOr(one, other), kAllBytes));
  }

  // One undefined byte among the inputs spoils the whole result.
  Value* computedFrom(ArrayRef<Value*> inputs) {
    Value* spoiled = nullptr;
    Value* fresh = nullptr;
    for (Value* taint : inputs) {
      Value*& worst = spoiled_.contains(taint) ? spoiled : fresh;
      worst = worse(worst, taint);
    }
    if (fresh) {
      fresh = builder_.CreateSelect(isClean(fresh), builder_.getInt32(0),
                                    builder_.CreateOr(fresh, kAllBytes | abi::kTaintComputed));
    }
    Value* result = worse(spoiled, fresh);
    if (result) spoiled_.insert(result);
    return result;
  }

  // ---- The taint of each instruction ----

  Value* derive(Instruction& instruction) {
    if (primitiveOf(&instruction) == Primitive::Tile) return ofTile(cast<CallInst>(instruction));
    if (primitiveOf(&instruction) == Primitive::TileResult) {
      return ofResults_[instruction.getOperand(0)][constantOperand(cast<CallInst>(instruction), 1)];
    }
    if (primitiveOf(&instruction) == Primitive::Shuffle)
      return ofShuffle(cast<CallInst>(instruction));
    if (primitiveOf(&instruction) == Primitive::Unset) {
      return builder_.getInt32(firstBytes(bytesIn(instruction.getType())) << abi::kTaintBytesShift |
                               unsetSite_);
    }
    if (isSource(&instruction)) return events_.lookup(&instruction);

    const auto operand = [&](unsigned index) { return of(instruction.getOperand(index)); };
    const unsigned bytes = bytesIn(instruction.getType());
    const unsigned sourceBytes = bytesIn(instruction.getOperand(0)->getType());
    uint64_t amount = 0;
    if (match(&instruction, m_Shift(m_Value(), m_ConstantInt(amount)))) {
      const bool isLeft = instruction.getOpcode() == Instruction::Shl;
      return shifted(operand(0), isLeft ? static_cast<int>(amount) : -static_cast<int>(amount),
                     bytes);
    }
    if (instruction.isShift()) return worse(ofVariableShift(instruction), computedFrom(operand(1)));
    if (match(&instruction, m_FShl(m_Value(), m_Value(), m_ConstantInt(amount)))) {
      return unite(shifted(operand(0), amount, bytes),
                   shifted(operand(1), amount - 8 * bytes, bytes));
    }
    if (match(&instruction, m_ExtractElt(m_Value(), m_ConstantInt(amount)))) {
      return move(operand(0), -static_cast<int>(amount * bytes), sourceBytes, bytes);
    }
    if (match(&instruction, m_InsertElt(m_Value(), m_Value(), m_ConstantInt(amount)))) {
      const unsigned part = bytesIn(instruction.getOperand(1)->getType());
      if (amount * part >= kMostBytes) return operand(0);
      return unite(keep(operand(0), ~(firstBytes(part) << amount * part)),
                   move(operand(1), amount * part, part, bytes));
    }
    switch (instruction.getOpcode()) {
      case Instruction::BitCast:
      case Instruction::PtrToInt:
      case Instruction::IntToPtr:
        return operand(0);
      case Instruction::Trunc:
      case Instruction::ZExt:
      case Instruction::SExt:
        return keep(operand(0), firstBytes(std::min(bytes, sourceBytes)));
      case Instruction::And:
      case Instruction::Or:
        return ofLogic(instruction);
      case Instruction::Select:
        return ofSelect(cast<SelectInst>(instruction));
      default:
        return computedFrom(to_vector(map_range(seq(instruction.getNumOperands()), operand)));
    }
  }

  Value* shifted(Value* taint, int bits, unsigned bytes) {
    Value* moved = move(taint, bits / 8, bytes, bytes);
    return moved && bits % 8 ? builder_.CreateOr(moved, abi::kTaintComputed) : moved;
  }

  // Such a shift picks a byte out of a word, whose other bytes may be undefined.
  Value* ofVariableShift(Instruction& shift) {
    Value* taint = of(shift.getOperand(0));
    if (!taint) return nullptr;
    const uint32_t all = firstBytes(bytesIn(shift.getType())) << abi::kTaintBytesShift;
    Value* bits = builder_.CreateZExtOrTrunc(shift.getOperand(1), builder_.getInt32Ty());
    Value* distance = builder_.CreateAnd(builder_.CreateLShr(bits, 3), kMostBytes - 1);
    Value* bytes = builder_.CreateAnd(taint, all);
    bytes = shift.getOpcode() == Instruction::Shl ? builder_.CreateShl(bytes, distance)
                                                  : builder_.CreateLShr(bytes, distance);
    return builder_.CreateOr(
        builder_.CreateAnd(bytes, all),
        builder_.CreateOr(builder_.CreateAnd(taint, kOrigin), abi::kTaintComputed));
  }

  Value* ofLogic(Instruction& instruction) {
    const bool isAnd = instruction.getOpcode() == Instruction::And;
    Value *left = instruction.getOperand(0), *right = instruction.getOperand(1);
    if (const auto* constant = dyn_cast<ConstantInt>(right)) {
      // A mask that keeps most bits makes room for a bit-field, whose byte then counts as defined.
      const APInt kept = isAnd ? constant->getValue() : ~constant->getValue();
      const bool clearsField = isAnd && 2 * kept.popcount() > kept.getBitWidth();
      uint32_t bytes = 0;
      for (unsigned index = 0; index < bytesIn(left->getType()); ++index) {
        const uint64_t byte =
            kept.lshr(8 * index).getLoBits(std::min(8U, kept.getBitWidth())).getZExtValue();
        bytes |= uint32_t{clearsField ? byte == 0xff : byte != 0} << index;
      }
      return keep(of(left), bytes);
    }
    // A defined operand can decide the result alone.
    const auto unlessDecidedBy = [&](Value* other, Value* taint) -> Value* {
      if (!taint) return nullptr;
      Value* decides =
          builder_.CreateICmpEQ(other, isAnd ? Constant::getNullValue(other->getType())
                                             : Constant::getAllOnesValue(other->getType()));
      return builder_.CreateSelect(builder_.CreateAnd(decides, isClean(of(other))),
                                   builder_.getInt32(0), taint);
    };
    return unite(unlessDecidedBy(right, of(left)), unlessDecidedBy(left, of(right)));
  }

  Value* ofSelect(SelectInst& select) {
    Value *ifTrue = select.getTrueValue(), *ifFalse = select.getFalseValue();
    Value* chosen = nullptr;
    if (of(ifTrue) || of(ifFalse)) {
      chosen =
          builder_.CreateSelect(select.getCondition(), orClean(of(ifTrue)), orClean(of(ifFalse)));
    }
    Value* choice = computedFrom(of(select.getCondition()));
    if (choice && select.getType()->isIntegerTy()) {
      Value* isMoot = builder_.CreateAnd(builder_.CreateICmpEQ(ifTrue, ifFalse),
                                         isClean(worse(of(ifTrue), of(ifFalse))));
      choice = builder_.CreateSelect(isMoot, builder_.getInt32(0), choice);
    }
    return worse(chosen, choice);
  }

  // Lanes at different shuffles can pair up, so every shuffle gets the same extra shuffle and
  // ballot.
  Value* ofShuffle(CallInst& shuffle) {
    Value *members = shuffle.getArgOperand(0), *source = shuffle.getArgOperand(2);
    Type* i32 = builder_.getInt32Ty();
    Value* received = callPrimitive(builder_, Primitive::Shuffle, i32,
                                    {members, orClean(of(shuffle.getArgOperand(1))), source});
    Value* present = callPrimitive(builder_, Primitive::Ballot, i32, {members, builder_.getTrue()});
    Value* isPresent =
        builder_.CreateTrunc(builder_.CreateLShr(present, source), builder_.getInt1Ty());
    const uint32_t site = constantOperand(*events_.lookup(&shuffle), 0);
    const uint32_t absent = kAllBytes | abi::kTaintComputed | (site < abi::kPackedSites ? site : 0);
    return worse(builder_.CreateSelect(isPresent, received, builder_.getInt32(absent)),
                 computedFrom(of(source)));
  }

  // The same operation is done on the taints.
  Value* ofTile(CallInst& tile) {
    abi::TileOperation operation = operationOf(tile);
    operation.flags |= abi::TileOperation::kOnTaints;
    SmallVector<Value*> inputs;
    for (Value* input : inputsOf(tile)) inputs.push_back(orClean(of(input)));
    if (operation.has(abi::TileOperation::kMayIgnoreC)) inputs.back() = *std::prev(tile.arg_end());
    ofResults_[&tile] = emitTile(builder_, operation, inputs);
    return nullptr;
  }

  const EventCalls& events_;
  const uint32_t unsetSite_;
  EventBuilder& builder_;
  SmallPtrSet<Value*, 32> suspects_;  // The values that may be undefined.
  SmallPtrSet<Value*, 32> spoiled_;   // Taints that are either 0, or computed and on every byte.
  DenseMap<Value*, Value*> taints_;
  DenseMap<Value*, SmallVector<Value*>> ofResults_;  // For each tile.
};

}  // namespace

void trackTaints(ArrayRef<Instruction*> instructions, const EventCalls& events, uint32_t unsetSite,
                 EventBuilder& builder) {
  Taints(events, unsetSite, builder).run(instructions);
}

}  // namespace hostwarp::compiler
