#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LowerMemIntrinsics.h>

#include "compiler/ir/constants.h"
#include "compiler/ir/instructions.h"
#include "compiler/ir/llvm_passes.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

constexpr uint64_t kMostUnrolledWords = 16;

// Copies or fills in the widest words that the alignment and length allow.
void expandBlockOperation(MemIntrinsic& operation) {
  auto* copy = dyn_cast<MemTransferInst>(&operation);
  auto* length = dyn_cast<ConstantInt>(operation.getLength());
  Align word = std::min(operation.getDestAlign().valueOrOne(), Align(4));
  if (copy) word = std::min(word, copy->getSourceAlign().valueOrOne());
  word = commonAlignment(word, length ? length->getZExtValue() : 1);

  IRBuilder<> builder(&operation);
  Type* type = builder.getIntNTy(8 * word.value());
  const auto move = [&](Value* index) {
    Value* value = nullptr;
    if (copy) {
      value = builder.CreateAlignedLoad(type, builder.CreateGEP(type, copy->getRawSource(), index),
                                        word, operation.isVolatile());
    } else {
      value = builder.CreateMul(builder.CreateZExt(cast<MemSetInst>(operation).getValue(), type),
                                ConstantInt::get(type, APInt::getSplat(8 * word.value(), {8, 1})));
    }
    builder.CreateAlignedStore(value, builder.CreateGEP(type, operation.getRawDest(), index), word,
                               operation.isVolatile());
  };

  Value* words = builder.CreateLShr(operation.getLength(), Log2(word));
  if (length && length->getZExtValue() / word.value() <= kMostUnrolledWords) {
    for (uint64_t index = 0; index < length->getZExtValue() / word.value(); ++index) {
      move(builder.getInt32(index));
    }
  } else {
    Instruction* nonEmpty =
        SplitBlockAndInsertIfThen(builder.CreateIsNotNull(words), &operation, false);
    const auto [body, index] = SplitBlockAndInsertSimpleForLoop(words, nonEmpty->getIterator());
    builder.SetInsertPoint(body);
    move(index);
  }
  operation.eraseFromParent();
}

void expandBlockOperations(Function& function) {
  for (MemIntrinsic* operation : instructionsOf<MemIntrinsic>(function)) {
    if (auto* move = dyn_cast<MemMoveInst>(operation)) {
      if (expandMemMoveAsLoop(move, TargetTransformInfo(function.getDataLayout()))) {
        move->eraseFromParent();
      }
    } else {
      expandBlockOperation(*operation);
    }
  }
}

// Calls `visit` with the indices, type and offset of each scalar in an aggregate.
template <class Visit>
void forEachLeaf(Type* type, const DataLayout& layout, SmallVector<unsigned>& path, uint64_t offset,
                 const Visit& visit) {
  if (!type->isAggregateType()) return visit(path, type, offset);
  auto* structure = dyn_cast<StructType>(type);
  const uint64_t count = structure ? structure->getNumElements() : type->getArrayNumElements();
  for (unsigned index = 0; index < count; ++index) {
    Type* element = ExtractValueInst::getIndexedType(type, index);
    const uint64_t start = structure ? layout.getStructLayout(structure)->getElementOffset(index)
                                     : index * layout.getTypeAllocSize(element);
    path.push_back(index);
    forEachLeaf(element, layout, path, offset + start, visit);
    path.pop_back();
  }
}

void splitAggregateAccess(const Access& access) {
  Instruction* whole = access.instruction;
  IRBuilder<> builder(whole);
  Value* loaded = PoisonValue::get(access.type);
  SmallVector<unsigned> root;
  forEachLeaf(access.type, whole->getDataLayout(), root, 0,
              [&](ArrayRef<unsigned> path, Type* type, uint64_t offset) {
                Value* pointer = builder.CreatePtrAdd(access.pointer(), builder.getInt32(offset));
                const Align alignment = commonAlignment(access.alignment, offset);
                if (isa<StoreInst>(whole)) {
                  builder.CreateAlignedStore(builder.CreateExtractValue(whole->getOperand(0), path),
                                             pointer, alignment, whole->isVolatile());
                } else {
                  loaded = builder.CreateInsertValue(
                      loaded,
                      builder.CreateAlignedLoad(type, pointer, alignment, whole->isVolatile()),
                      path);
                }
              });
  if (isa<LoadInst>(whole)) whole->replaceAllUsesWith(loaded);
  whole->eraseFromParent();
}

// Splits aggregate loads and stores into scalar ones. Selects and phis of aggregates are first
// demoted to memory, so that they are split too.
bool splitAggregates(Function& function) {
  bool changed = false;
  for (SelectInst* select : instructionsOf<SelectInst>(function)) {
    if (!select->getType()->isAggregateType()) continue;
    BasicBlock* head = select->getParent();
    Instruction* then = SplitBlockAndInsertIfThen(select->getCondition(), select, false);
    PHINode* phi = IRBuilder<>(select).CreatePHI(select->getType(), 2);
    phi->addIncoming(select->getTrueValue(), then->getParent());
    phi->addIncoming(select->getFalseValue(), head);
    replace(select, phi);
  }
  for (PHINode* phi : instructionsOf<PHINode>(function)) {
    if (phi->getType()->isAggregateType()) DemotePHIToStack(phi);
  }
  for (Instruction* instruction : instructionsOf(function)) {
    if (const Access access(*instruction); access && access.type->isAggregateType()) {
      splitAggregateAccess(access);
      changed = true;
    }
  }
  return changed;
}

// Elements that are not whole bytes are packed in memory, so such a vector moves as one integer.
void packBitVectors(Function& function) {
  for (Instruction* instruction : instructionsOf(function)) {
    const Access access(*instruction);
    if (!access || !access.type->isVectorTy() || access.type->getScalarSizeInBits() % 8 == 0)
      continue;
    IRBuilder<> builder(instruction);
    Type* packed = builder.getIntNTy(access.type->getPrimitiveSizeInBits());
    if (Use* value = access.value()) {
      value->set(builder.CreateBitCast(*value, packed));
      continue;
    }
    Value* bits = builder.CreateAlignedLoad(packed, access.pointer(), access.alignment,
                                            instruction->isVolatile());
    replace(instruction, builder.CreateBitCast(bits, access.type));
  }
}

// Spells out casts of vectors, which LLVM's scalarizer leaves. Returns whether there are vectors.
bool prepareVectors(Function& function) {
  bool hasVectors = false;
  for (Instruction* instruction : instructionsOf(function)) {
    hasVectors |= instruction->getType()->isVectorTy();
    if (!isa<BitCastInst>(instruction)) continue;
    Value* source = instruction->getOperand(0);
    auto* from = dyn_cast<FixedVectorType>(source->getType());
    auto* to = dyn_cast<FixedVectorType>(instruction->getType());
    if (!from && !to) continue;

    IRBuilder<> builder(instruction);
    // Each element is made of only those that it overlaps, because the others may be poison.
    const unsigned fromBits = source->getType()->getScalarSizeInBits();
    const unsigned toBits = instruction->getType()->getScalarSizeInBits();
    Type* wideType = builder.getIntNTy(std::max(fromBits, toBits));
    Value* result = PoisonValue::get(instruction->getType());
    for (unsigned index = 0; index < (to ? to->getNumElements() : 1); ++index) {
      const unsigned start = index * toBits;
      Value* bits = Constant::getNullValue(wideType);
      for (unsigned at = alignDown(start, fromBits); at < start + toBits; at += fromBits) {
        Value* part = from ? builder.CreateExtractElement(source, at / fromBits) : source;
        part =
            builder.CreateZExt(builder.CreateBitCast(part, builder.getIntNTy(fromBits)), wideType);
        part =
            at < start ? builder.CreateLShr(part, start - at) : builder.CreateShl(part, at - start);
        bits = builder.CreateOr(part, bits);
      }
      Value* element = builder.CreateBitCast(builder.CreateTrunc(bits, builder.getIntNTy(toBits)),
                                             instruction->getType()->getScalarType());
      result = to ? builder.CreateInsertElement(result, element, index) : element;
    }
    replace(instruction, result);
  }
  return hasVectors;
}

}  // namespace

void flatten(KernelIr& kernel) {
  // removePoison will freeze only what needs it.
  for (FreezeInst* freeze : instructionsOf<FreezeInst>(kernel.function)) {
    Value* operand = freeze->getOperand(0);
    replace(freeze, isa<UndefValue>(operand) ? Constant::getNullValue(freeze->getType()) : operand);
  }
  expandConstants(kernel.function);
  expandBlockOperations(kernel.function);
  if (splitAggregates(kernel.function)) promoteRegisters(kernel.function);
  packBitVectors(kernel.function);
  if (prepareVectors(kernel.function)) scalarizeVectors(kernel.function);
}

}  // namespace hostwarp::compiler
