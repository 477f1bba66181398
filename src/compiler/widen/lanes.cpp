#include "compiler/widen/lanes.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Support/SaveAndRestore.h>

namespace hostwarp::compiler {
namespace {

using namespace llvm;

constexpr unsigned kMostSparseLanes = 8;
constexpr unsigned kUnrolledLanes = 4;
constexpr unsigned kLargestScalarBytes = 16;
constexpr unsigned kSmallestScratchBytes = 64;

unsigned lengthOf(const Value* vector) {
  return cast<FixedVectorType>(vector->getType())->getNumElements();
}

}  // namespace

LaneBuilder::LaneBuilder(Function& function, GangGeometry geometry, VectorUnit unit)
    : IRBuilder(function.getContext()), geometry(geometry), unit(unit), function_(function) {}

Type* LaneBuilder::scalarType(Type* type) {
  return type->isPointerTy() ? function_.getDataLayout().getIntPtrType(type) : type;
}

FixedVectorType* LaneBuilder::vectorType(Type* type) {
  return FixedVectorType::get(scalarType(type), geometry.width);
}

Constant* LaneBuilder::steps(Type* type, int64_t stride) const {
  SmallVector<Constant*, 32> elements;
  for (uint64_t lane = 0; lane < geometry.row; ++lane) {
    elements.push_back(
        ConstantInt::get(type, APInt(64, lane * stride).sextOrTrunc(type->getIntegerBitWidth())));
  }
  return ConstantVector::get(elements);
}

Value* LaneBuilder::rowOf(Value* vector, unsigned row) {
  if (geometry.rows() == 1) return vector;
  return CreateShuffleVector(vector, createSequentialMask(row * geometry.row, geometry.row, 0));
}

Value* LaneBuilder::joinRows(ArrayRef<Value*> rows) {
  return rows.size() == 1 ? rows.front() : concatenateVectors(*this, rows);
}

Value* LaneBuilder::freeze(Value* value) {
  auto* constant = dyn_cast<Constant>(value);
  if (!constant) return isa<FreezeInst>(value) ? value : CreateFreeze(value);
  Type* type = isa<UndefValue>(value) ? value->getType() : value->getType()->getScalarType();
  return Constant::replaceUndefsWith(constant, Constant::getNullValue(type));
}

Value* LaneBuilder::bits(Value* mask) {
  Type* type = getIntNTy(lengthOf(mask));
  if (auto* constant = dyn_cast<Constant>(mask)) {
    return ConstantFoldCastOperand(Instruction::BitCast, constant, type, function_.getDataLayout());
  }
  return CreateBitCast(mask, type);
}

Value* LaneBuilder::maskFrom(Value* bits) {
  bits = CreateZExtOrTrunc(bits, getIntNTy(geometry.width));
  Type* type = vectorType(getInt1Ty());
  if (auto* constant = dyn_cast<Constant>(bits)) {
    return ConstantFoldCastOperand(Instruction::BitCast, constant, type, function_.getDataLayout());
  }
  return CreateBitCast(bits, type);
}

bool LaneBuilder::isKnownFull(Value* mask) {
  return isa<Constant>(mask) && cast<Constant>(mask)->isAllOnesValue();
}

Value* LaneBuilder::both(Value* mask, Value* other) {
  if (isKnownFull(mask)) return other;
  return isKnownFull(other) ? mask : CreateAnd(mask, other);
}

Value* LaneBuilder::blend(Value* mask, Value* chosen, Value* other) {
  if (isKnownFull(mask) || isa<UndefValue>(other)) return chosen;
  return isa<UndefValue>(chosen) ? other : CreateSelect(mask, chosen, other);
}

Value* LaneBuilder::firstLane(Value* mask) {
  Value* set = bits(mask);
  if (auto* constant = dyn_cast<ConstantInt>(set)) {
    return getInt32(constant->getValue().countr_zero() % lengthOf(mask));
  }
  Value* lane = CreateBinaryIntrinsic(Intrinsic::cttz, set, getFalse());
  return CreateAnd(CreateZExtOrTrunc(lane, getInt32Ty()), lengthOf(mask) - 1);
}

bool LaneBuilder::isSparse(Value* mask) {
  const auto* set = isa<Constant>(mask) ? dyn_cast<ConstantInt>(bits(mask)) : nullptr;
  return set && set->getValue().popcount() <= std::clamp(geometry.width / 8, 1U, kMostSparseLanes);
}

BasicBlock* LaneBuilder::newBlock(const Twine& name) {
  return BasicBlock::Create(getContext(), name, &function_);
}

AllocaInst* LaneBuilder::newVariable(Type* type) {
  BasicBlock& entry = function_.getEntryBlock();
  IRBuilder<> builder(&entry, entry.begin());
  AllocaInst* variable = builder.CreateAlloca(type);
  if (!type->isArrayTy()) builder.CreateStore(Constant::getNullValue(type), variable);
  return variable;
}

Value* LaneBuilder::pick(Value* condition, Value* chosen, Value* other) {
  if (const auto* known = dyn_cast<ConstantInt>(condition)) return known->isOne() ? chosen : other;
  return CreateSelect(condition, chosen, other);
}

Values LaneBuilder::choose(Value* condition, function_ref<Values()> usual,
                           function_ref<Values()> rare) {
  if (const auto* known = dyn_cast<ConstantInt>(condition))
    return known->isOne() ? usual() : rare();
  BasicBlock* usualBlock = newBlock();
  BasicBlock* rareBlock = newBlock("rare");
  BasicBlock* join = newBlock();
  CreateCondBr(condition, usualBlock, rareBlock,
               MDBuilder(getContext()).createLikelyBranchWeights());
  const auto take = [&](BasicBlock*& block, function_ref<Values()> path) {
    SetInsertPoint(block);
    Values values = path();
    block = GetInsertBlock();
    CreateBr(join);
    return values;
  };
  const Values usualValues = take(usualBlock, usual);
  const SaveAndRestore onRarePath(isOnRarePath_, true);
  const Values rareValues = take(rareBlock, rare);

  SetInsertPoint(join);
  Values merged;
  for (auto [usualValue, rareValue] : zip_equal(usualValues, rareValues)) {
    PHINode* phi = CreatePHI(usualValue->getType(), 2);
    phi->addIncoming(usualValue, usualBlock);
    phi->addIncoming(rareValue, rareBlock);
    merged.push_back(phi);
  }
  return merged;
}

void LaneBuilder::repeat(Value* first, Value* end, function_ref<void(Value*)> body) {
  if (isa<ConstantInt>(first) && isa<ConstantInt>(end) && CreateSub(end, first) == getInt32(1)) {
    return body(first);
  }
  BasicBlock* before = GetInsertBlock();
  BasicBlock* head = newBlock("repeat");
  CreateBr(head);
  SetInsertPoint(head);
  PHINode* index = CreatePHI(getInt32Ty(), 2);
  index->addIncoming(first, before);
  body(index);
  Value* next = CreateAdd(index, getInt32(1), "", true, true);
  index->addIncoming(next, GetInsertBlock());
  BasicBlock* after = newBlock();
  CreateCondBr(CreateICmpEQ(next, end), after, head);
  SetInsertPoint(after);
}

Type* LaneBuilder::storedType(Type* type) {
  if (!type->isIntegerTy()) return type;
  return getIntNTy(std::max<unsigned>(8, PowerOf2Ceil(type->getIntegerBitWidth())));
}

Value* LaneBuilder::scratch(unsigned number) {
  const unsigned bytes = std::max(geometry.width * kLargestScalarBytes, kSmallestScratchBytes);
  while (scratch_.size() <= number) {
    AllocaInst* buffer = newVariable(ArrayType::get(getInt8Ty(), bytes));
    buffer->setAlignment(Align(unit.bits / 8));
    scratch_.push_back(buffer);
  }
  return scratch_[number];
}

Values LaneBuilder::forKnownLanes(const APInt& lanes, ArrayRef<Value*> inputs,
                                  ArrayRef<Type*> results, LaneBody body, unsigned reversed) {
  Values outputs;
  for (Type* type : results) outputs.push_back(Constant::getNullValue(vectorType(type)));
  for (unsigned turn = 0; turn < geometry.width; ++turn) {
    const unsigned lane = turn ^ (reversed - 1);
    if (!lanes[lane]) continue;
    Values scalars;
    for (Value* input : inputs) scalars.push_back(CreateExtractElement(input, lane));
    const Values computed = body(getInt32(lane), scalars);
    for (auto [output, result] : zip(outputs, computed))
      output = CreateInsertElement(output, result, lane);
  }
  return outputs;
}

void LaneBuilder::visitLanes(Value* mask, unsigned reversed, function_ref<void(Value*)> visit) {
  if (reversed > 1) {
    const auto order = to_vector(map_range(seq<int>(geometry.width),
                                           [&](int turn) -> int { return turn ^ (reversed - 1); }));
    return visitLanes(CreateShuffleVector(mask, order), 1,
                      [&](Value* turn) { visit(CreateXor(turn, reversed - 1)); });
  }
  if (isKnownFull(mask)) {
    const unsigned together = isOnRarePath_ ? 1 : std::min(geometry.width, kUnrolledLanes);
    return repeat(getInt32(0), getInt32(geometry.width / together), [&](Value* group) {
      Value* first = CreateMul(CreateZExt(group, getInt64Ty()), getInt64(together));
      for (unsigned lane = 0; lane < together; ++lane) visit(CreateAdd(first, getInt64(lane)));
    });
  }
  BasicBlock* before = GetInsertBlock();
  BasicBlock* head = newBlock("lane");
  Value* lanes = CreateZExt(bits(mask), getIntNTy(std::max(geometry.width, 64U)));
  CreateBr(head);
  SetInsertPoint(head);
  PHINode* left = CreatePHI(lanes->getType(), 2);
  left->addIncoming(lanes, before);
  visit(CreateTrunc(CreateBinaryIntrinsic(Intrinsic::cttz, left, getFalse()), getInt64Ty()));
  Value* rest = CreateAnd(left, CreateSub(left, ConstantInt::get(left->getType(), 1)));
  left->addIncoming(rest, GetInsertBlock());
  BasicBlock* after = newBlock();
  CreateCondBr(CreateIsNotNull(rest), head, after);
  SetInsertPoint(after);
}

Values LaneBuilder::forEachLane(Value* mask, ArrayRef<Value*> inputs, ArrayRef<Type*> results,
                                LaneBody body, unsigned reversed) {
  if (isSparse(mask))
    return forKnownLanes(cast<ConstantInt>(bits(mask))->getValue(), inputs, results, body,
                         reversed);

  const Align alignment(unit.bits / 8);
  for (const auto [index, input] : enumerate(inputs)) {
    Type* stored = vectorType(storedType(input->getType()->getScalarType()));
    CreateAlignedStore(CreateZExt(input, stored), scratch(index), alignment);
  }
  visitLanes(mask, reversed, [&](Value* lane) {
    const auto element = [&](size_t number, Type* type) {
      return CreateGEP(storedType(type), scratch(number), lane);
    };
    Values scalars;
    for (const auto [index, input] : enumerate(inputs)) {
      Type* type = input->getType()->getScalarType();
      scalars.push_back(CreateTrunc(CreateLoad(storedType(type), element(index, type)), type));
    }
    const Values computed = body(CreateTrunc(lane, getInt32Ty()), scalars);
    for (const auto [index, type] : enumerate(results)) {
      CreateStore(CreateZExt(computed[index], storedType(type)),
                  element(inputs.size() + index, type));
    }
  });
  Values outputs;
  for (const auto [index, type] : enumerate(results)) {
    Value* stored =
        CreateAlignedLoad(vectorType(storedType(type)), scratch(inputs.size() + index), alignment);
    // Nothing was stored for the masked-off lanes.
    outputs.push_back(CreateTrunc(isKnownFull(mask) ? stored : freeze(stored), vectorType(type)));
  }
  return outputs;
}

}  // namespace hostwarp::compiler
