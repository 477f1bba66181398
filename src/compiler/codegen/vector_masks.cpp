#include "compiler/codegen/vector_masks.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/ir/instructions.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;
using namespace PatternMatch;

constexpr unsigned kLaneBits = 32;

unsigned lanesOf(const Value* vector) {
  return cast<FixedVectorType>(vector->getType())->getNumElements();
}

class MaskRewriter {
 public:
  MaskRewriter(LLVMContext& context, unsigned vectorBits)
      : builder_(context), partLanes_(vectorBits / kLaneBits) {}

  void run(Function& function) {
    SmallVector<Instruction*> original;
    for (BasicBlock* block : ReversePostOrderTraversal(&function))
      append_range(original, make_pointer_range(*block));
    SmallVector<PHINode*> phis;
    for (Instruction* instruction : original) {
      builder_.SetInsertPoint(instruction);
      if (auto* phi = dyn_cast<PHINode>(instruction)) {
        if (!isMask(phi)) continue;
        held_[phi] = builder_.CreatePHI(heldType(phi), phi->getNumIncomingValues());
        phis.push_back(phi);
      } else if (isMask(instruction)) {
        Value* value = produce(*instruction);
        held_[instruction] = value;
      } else {
        consume(*instruction);
      }
    }
    for (PHINode* phi : phis) {
      for (auto [value, block] : zip(phi->incoming_values(), phi->blocks()))
        cast<PHINode>(held_[phi])->addIncoming(heldOf(value), block);
    }
    for (PHINode* phi : phis) replace(phi, PoisonValue::get(phi->getType()));
  }

 private:
  bool isMask(const Value* value) const {
    return value->getType()->isVectorTy() && value->getType()->isIntOrIntVectorTy(1) &&
           lanesOf(value) > 1;
  }
  Type* heldType(const Value* mask) { return mask->getType()->getWithNewBitWidth(kLaneBits); }

  Value* heldOf(Value* mask) {
    if (isa<UndefValue>(mask)) return UndefValue::get(heldType(mask));
    return isa<Constant>(mask) ? builder_.CreateSExt(mask, heldType(mask)) : held_.at(mask);
  }
  Value* test(Value* held) { return builder_.CreateIsNeg(held); }

  Value* produce(Instruction& mask) {
    const auto operand = [&](unsigned index) { return heldOf(mask.getOperand(index)); };
    if (mask.isBitwiseLogicOp())
      return builder_.CreateBinOp(cast<BinaryOperator>(mask).getOpcode(), operand(0), operand(1));
    if (const auto* shuffle = dyn_cast<ShuffleVectorInst>(&mask))
      return builder_.CreateShuffleVector(operand(0), operand(1), shuffle->getShuffleMask());
    if (isa<InsertElementInst>(mask)) {
      Value* lane = builder_.CreateSExt(mask.getOperand(1), builder_.getInt32Ty());
      return builder_.CreateInsertElement(operand(0), lane, mask.getOperand(2));
    }
    if (isa<BitCastInst>(mask) && mask.getOperand(0)->getType()->isIntegerTy() &&
        lanesOf(&mask) % partLanes_ == 0) {
      return fromBits(mask.getOperand(0));
    }
    if (auto* select = dyn_cast<SelectInst>(&mask)) {
      Value* condition = select->getCondition();
      if (!isMask(condition)) return builder_.CreateSelect(condition, operand(1), operand(2));
      return builder_.CreateOr(builder_.CreateAnd(operand(0), operand(1)),
                               builder_.CreateAnd(builder_.CreateNot(operand(0)), operand(2)));
    }
    testOperands(mask);
    builder_.SetInsertPoint(mask.getNextNode());
    return builder_.CreateSExt(&mask, heldType(&mask));
  }

  void consume(Instruction& instruction) {
    Value* mask = nullptr;
    CmpPredicate predicate;
    if (match(&instruction, m_ICmp(predicate, m_Value(mask), m_CombineOr(m_Zero(), m_AllOnes()))) &&
        ICmpInst::isEquality(predicate) && sourceOfBits_.contains(mask)) {
      const bool asksForAll = match(instruction.getOperand(1), m_AllOnes());
      Value* bits = bitsOfPart(fold(sourceOfBits_[mask], asksForAll));
      Value* wanted = ConstantInt::getSigned(bits->getType(), asksForAll ? -1 : 0);
      return replace(&instruction, builder_.CreateICmp(predicate, bits, wanted));
    }
    if (!isa<CastInst, ExtractElementInst>(instruction) || !isMask(instruction.getOperand(0)))
      return testOperands(instruction);

    Value* held = heldOf(instruction.getOperand(0));
    Type* type = instruction.getType();
    if (isa<ExtractElementInst>(instruction)) {
      replace(&instruction, test(builder_.CreateExtractElement(held, instruction.getOperand(1))));
    } else if (isa<SExtInst>(instruction)) {
      replace(&instruction, builder_.CreateSExtOrTrunc(held, type));
    } else if (isa<ZExtInst>(instruction)) {
      replace(&instruction, builder_.CreateZExtOrTrunc(builder_.CreateAnd(held, 1), type));
    } else if (isa<BitCastInst>(instruction) && type->isIntegerTy() && lanesOf(held) > partLanes_ &&
               lanesOf(held) % partLanes_ == 0) {
      Value* bits = toBits(held);
      sourceOfBits_[bits] = held;
      replace(&instruction, bits);
    } else {
      testOperands(instruction);
    }
  }

  // A comparison beside its use is left alone, so that a minimum is still seen as one.
  void testOperands(Instruction& user) {
    for (Use& use : user.operands()) {
      const auto* source = dyn_cast<Instruction>(use);
      if (source && isMask(source) &&
          !(isa<CmpInst>(source) && source->getParent() == user.getParent()))
        use.set(test(heldOf(use)));
    }
  }

  Value* partOf(Value* held, unsigned first) {
    return builder_.CreateShuffleVector(held, createSequentialMask(first, partLanes_, 0));
  }
  Value* bitsOfPart(Value* part) {
    return builder_.CreateBitCast(test(part), builder_.getIntNTy(partLanes_));
  }

  Value* fold(Value* held, bool all) {
    Value* folded = partOf(held, 0);
    for (unsigned first = partLanes_; first < lanesOf(held); first += partLanes_) {
      folded = builder_.CreateBinOp(all ? Instruction::And : Instruction::Or, folded,
                                    partOf(held, first));
    }
    return folded;
  }

  Value* toBits(Value* held) {
    Type* type = builder_.getIntNTy(lanesOf(held));
    Value* bits = builder_.CreateZExt(bitsOfPart(partOf(held, 0)), type);
    for (unsigned first = partLanes_; first < lanesOf(held); first += partLanes_) {
      Value* part = builder_.CreateZExt(bitsOfPart(partOf(held, first)), type);
      bits = builder_.CreateOr(bits, builder_.CreateShl(part, first));
    }
    return bits;
  }

  Value* fromBits(Value* bits) {
    SmallVector<Value*> parts;
    for (unsigned first = 0; first < bits->getType()->getIntegerBitWidth(); first += partLanes_) {
      const unsigned wordStart = alignDown(first, kLaneBits);
      Value* word =
          builder_.CreateZExtOrTrunc(builder_.CreateLShr(bits, wordStart), builder_.getInt32Ty());
      SmallVector<uint32_t> own;
      for (unsigned lane = 0; lane < partLanes_; ++lane)
        own.push_back(1U << (first - wordStart + lane));
      Value* wanted = ConstantDataVector::get(builder_.getContext(), own);
      Value* found = builder_.CreateAnd(builder_.CreateVectorSplat(partLanes_, word), wanted);
      parts.push_back(builder_.CreateSExt(builder_.CreateICmpEQ(found, wanted), wanted->getType()));
    }
    return parts.size() == 1 ? parts.front() : concatenateVectors(builder_, parts);
  }

  IRBuilder<> builder_;
  unsigned partLanes_;
  DenseMap<const Value*, Value*> held_;
  DenseMap<const Value*, Value*> sourceOfBits_;
};

}  // namespace

void holdMasksInVectors(Function& function, unsigned vectorBits) {
  MaskRewriter(function.getContext(), vectorBits).run(function);
}

}  // namespace hostwarp::compiler
