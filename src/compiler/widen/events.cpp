// Widens the calls that tell the checker of an event: one call serves all lanes.
#include <bit>

#include <llvm/ADT/SetVector.h>

#include "abi/check.h"
#include "compiler/ir/primitives.h"
#include "compiler/widen/gang.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

constexpr unsigned kDeepestSum = 6;

// A value as base + stride * lane in each row. An address that extends a linear index has no linear
// shape, since the index may wrap, but it is one of these whenever `isExact` holds.
struct RowForm {
  Values bases;
  int64_t stride;
  Value* isExact;
};

// The value as an instruction, if that maps linear operands to a linear result; otherwise null.
Instruction* asAffine(Gang& gang, Value* value) {
  auto* operation = dyn_cast<Instruction>(value);
  if (!operation || gang.shapeOf(value).isLinear() || !value->getType()->isIntegerTy(64))
    return nullptr;
  switch (operation->getOpcode()) {
    case Instruction::Add:
    case Instruction::Sub:
      return operation;
    case Instruction::Mul:
    case Instruction::Shl:
      return isa<ConstantInt>(operation->getOperand(1)) ? operation : nullptr;
    case Instruction::SExt:
    case Instruction::ZExt:
      return operation->getOperand(0)->getType()->isIntegerTy(32) ? operation : nullptr;
    default:
      return nullptr;
  }
}

Value* applyTo(LaneBuilder& builder, const Instruction& operation, Value* left, Value* right) {
  if (const auto* cast = dyn_cast<CastInst>(&operation))
    return builder.CreateCast(cast->getOpcode(), left, left->getType()->getWithNewBitWidth(64));
  return builder.CreateBinOp(cast<BinaryOperator>(operation).getOpcode(), left, right);
}

// The value's stride, if it has a row form.
std::optional<int64_t> strideOf(Gang& gang, Value* value, unsigned depth = kDeepestSum) {
  const auto ifSmall = [](int64_t stride) {
    return isInt<24>(stride) ? std::optional(stride) : std::nullopt;
  };
  if (const Shape shape = gang.shapeOf(value); shape.isLinear()) return ifSmall(shape.stride);
  const Instruction* operation = depth > 0 ? asAffine(gang, value) : nullptr;
  const auto left = operation ? strideOf(gang, operation->getOperand(0), depth - 1) : std::nullopt;
  if (!left || isa<CastInst>(operation)) return left;
  if (operation->getOpcode() == Instruction::Add || operation->getOpcode() == Instruction::Sub) {
    const auto right = strideOf(gang, operation->getOperand(1), depth - 1);
    if (!right) return std::nullopt;
    return ifSmall(operation->getOpcode() == Instruction::Add ? *left + *right : *left - *right);
  }
  const int64_t factor = cast<ConstantInt>(operation->getOperand(1))->getSExtValue();
  const bool isShift = operation->getOpcode() == Instruction::Shl;
  if (isShift ? !isUInt<5>(factor) : !isInt<32>(factor)) return std::nullopt;
  return ifSmall(*left * (isShift ? int64_t{1} << factor : factor));
}

// strideOf(value) must have succeeded.
RowForm rowFormOf(Gang& gang, Value* value) {
  LaneBuilder& builder = gang.builder;
  RowForm form{{}, strideOf(gang, value).value_or(0), builder.getTrue()};
  const Instruction* operation = asAffine(gang, value);
  if (!operation) {
    for (unsigned row = 0; row < builder.geometry.rows(); ++row)
      form.bases.push_back(gang.baseOf(value, row));
    return form;
  }
  const auto require = [&](Value* condition) {
    if (condition == builder.getTrue()) return;
    form.isExact =
        form.isExact == builder.getTrue() ? condition : builder.CreateAnd(form.isExact, condition);
  };
  const RowForm left = rowFormOf(gang, operation->getOperand(0));
  const RowForm right = isa<CastInst>(operation) ? left : rowFormOf(gang, operation->getOperand(1));
  require(left.isExact);
  require(right.isExact);
  const int64_t span = form.stride * (builder.geometry.row - 1);
  for (const auto [one, other] : zip(left.bases, right.bases)) {
    Value* base = form.bases.emplace_back(applyTo(builder, *operation, one, other));
    if (!isa<CastInst>(operation) || span == 0) continue;
    Value* last = builder.CreateAdd(one, ConstantInt::getSigned(one->getType(), span));
    require(builder.CreateICmpEQ(applyTo(builder, *operation, last, nullptr),
                                 builder.CreateAdd(base, builder.getInt64(span))));
  }
  return form;
}

// Computes a value that has a row form again, so that the usual path need not have its vector.
Value* vectorOf(Gang& gang, Value* value) {
  const Instruction* operation = strideOf(gang, value) ? asAffine(gang, value) : nullptr;
  if (!operation) return gang.vectorOf(value);
  Value* left = vectorOf(gang, operation->getOperand(0));
  return applyTo(gang.builder, *operation, left,
                 isa<CastInst>(operation) ? nullptr : vectorOf(gang, operation->getOperand(1)));
}

Value* wordOf(LaneBuilder& builder, abi::LaneRows rows) {
  return builder.getInt64(std::bit_cast<uint64_t>(rows));
}

void storeList(Gang& gang, Value* operand, unsigned index) {
  LaneBuilder& builder = gang.builder;
  Type* i64 = builder.getInt64Ty();
  Value* element =
      builder.CreateAdd(gang.firstLaneInWarp(), builder.getInt32(index * abi::kWarpSize));
  builder.CreateAlignedStore(builder.CreateZExt(vectorOf(gang, operand), builder.vectorType(i64)),
                             builder.CreateGEP(i64, gang.environment.eventOperands(), element),
                             Align(sizeof(uint64_t)));
}

// Stores an event's first operand, and returns the abi::LaneRows that describes its layout.
Value* storeFirst(Gang& gang, Value* operand, bool isRare) {
  LaneBuilder& builder = gang.builder;
  const GangGeometry geometry = builder.geometry;
  const auto asList = [&] {
    storeList(gang, operand, 0);
    return Values{wordOf(builder, {})};
  };
  const Shape shape = gang.shapeOf(operand);
  const bool hasRows = geometry.width == abi::kWarpSize &&
                       geometry.rows() <= abi::LaneRows::kMost && (shape.isLinear() || !isRare) &&
                       strideOf(gang, operand);
  if (!hasRows && !shape.isUniform()) return asList().front();

  // A narrow operand may wrap within a row. The checker truncates those that are addresses.
  RowForm form = rowFormOf(gang, operand);
  if (shape.isUniform()) form.bases.truncate(1);
  const auto asRows = [&] {
    for (const auto [row, base] : enumerate(form.bases)) {
      builder.CreateStore(
          builder.CreateZExt(base, builder.getInt64Ty()),
          builder.CreateConstGEP1_32(builder.getInt64Ty(), gang.environment.eventOperands(), row));
    }
    return Values{wordOf(
        builder, {static_cast<int>(form.stride), Log2_32(abi::kWarpSize / form.bases.size())})};
  };
  return builder.choose(form.isExact, asRows, asList).front();
}

// Returns where each lane of the warp finds its result.
Value* tell(Gang& gang, Value* mask, Value* site, ArrayRef<Value*> operands, bool isRare) {
  LaneBuilder& builder = gang.builder;
  Value* rows = operands.empty() ? wordOf(builder, {}) : storeFirst(gang, operands[0], isRare);
  if (operands.size() > 1) storeList(gang, operands[1], 1);
  Value* warp = builder.CreateUDiv(gang.firstThread, builder.getInt32(abi::kWarpSize));
  return gang.environment.callEngine(offsetof(abi::Block, observe), builder.getPtrTy(),
                                     {gang.environment.block(), site, warp, gang.laneBits(mask),
                                      gang.environment.eventOperands(), rows});
}

// A cheap test that passes only if all lanes are below the limit, active or not. Null if there is
// none.
Value* areEndsBelow(Gang& gang, Value* value, Value* limit) {
  LaneBuilder& builder = gang.builder;
  if (!strideOf(gang, value) || !gang.shapeOf(limit).isUniform()) return nullptr;
  const RowForm form = rowFormOf(gang, value);
  Value* highest = nullptr;
  const auto include = [&](Value* end) {
    highest = highest ? builder.CreateBinaryIntrinsic(Intrinsic::umax, highest, end) : end;
  };
  for (Value* first : SmallSetVector<Value*, 4>(form.bases.begin(), form.bases.end())) {
    include(first);
    if (form.stride == 0) continue;
    const int64_t span = form.stride * (builder.geometry.row - 1);
    include(builder.CreateAdd(first, ConstantInt::getSigned(first->getType(), span)));
  }
  return builder.CreateAnd(builder.CreateICmpULT(highest, gang.baseOf(limit)), form.isExact);
}

void tellUnlessBelow(Gang& gang, ArrayRef<Value*> arguments) {
  LaneBuilder& builder = gang.builder;
  Value *value = arguments[0], *limit = arguments[1];
  const auto nothing = [] { return Values(); };
  const auto laneByLane = [&] {
    Value* failing =
        builder.both(gang.mask, builder.CreateICmpUGE(vectorOf(gang, value), gang.vectorOf(limit)));
    return builder.choose(builder.CreateNot(builder.any(failing)), nothing, [&] {
      tell(gang, failing, arguments[2], arguments.drop_front(3), /*isRare=*/true);
      return Values();
    });
  };
  Value* allPass = areEndsBelow(gang, value, limit);
  builder.choose(allPass ? allPass : builder.getFalse(), nothing, laneByLane);
}

}  // namespace

Values widenEvent(Gang& gang, CallInst& call) {
  const Values arguments(call.args());
  if (primitiveOf(&call) == Primitive::ObserveUnlessBelow) {
    tellUnlessBelow(gang, arguments);
    return {};
  }
  Value* results =
      tell(gang, gang.mask, arguments[0], ArrayRef(arguments).drop_front(), /*isRare=*/false);
  if (call.use_empty()) return {};
  LaneBuilder& builder = gang.builder;
  return {builder.CreateAlignedLoad(
      builder.vectorType(call.getType()),
      builder.CreateGEP(call.getType(), results, gang.firstLaneInWarp()), Align(sizeof(uint32_t)))};
}

}  // namespace hostwarp::compiler
