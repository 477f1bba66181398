// Widens the calls that tell the checker of an event: one call serves all lanes.
#include "abi/check.h"
#include "compiler/ir/primitives.h"
#include "compiler/widen/gang.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

// Returns where each lane of the warp finds its result.
Value* tell(Gang& gang, Value* mask, Value* site, ArrayRef<Value*> operands) {
  LaneBuilder& builder = gang.builder;
  Type* i64 = builder.getInt64Ty();
  Value* buffer = gang.environment.eventOperands();
  uint64_t stride = abi::kIrregular;
  for (const auto [index, operand] : enumerate(operands)) {
    const Shape shape = gang.shapeOf(operand);
    // A narrow operand may wrap within the warp. The checker cuts those that are addresses to size.
    if (index == 0 && shape.isLinear() && !shape.perRow &&
        (shape.stride == 0 || builder.geometry.rows() == 1) &&
        builder.geometry.width == abi::kWarpSize) {
      stride = shape.stride;
      builder.CreateStore(builder.CreateZExt(gang.baseOf(operand), i64), buffer);
      continue;
    }
    Value* element =
        builder.CreateAdd(gang.firstLaneInWarp(), builder.getInt32(index * abi::kWarpSize));
    builder.CreateAlignedStore(builder.CreateZExt(gang.vectorOf(operand), builder.vectorType(i64)),
                               builder.CreateGEP(i64, buffer, element), Align(sizeof(uint64_t)));
  }
  Value* warp = builder.CreateUDiv(gang.firstThread, builder.getInt32(abi::kWarpSize));
  return gang.environment.callEngine(offsetof(abi::Block, observe), builder.getPtrTy(),
                                     {gang.environment.block(), site, warp, gang.laneBits(mask),
                                      buffer, builder.getInt64(stride)});
}

// A cheap test that passes only if all lanes are below the limit, active or not. Null if there is
// none.
Value* areEndsBelow(Gang& gang, Value* value, Value* limit) {
  LaneBuilder& builder = gang.builder;
  const Shape shape = gang.shapeOf(value);
  if (!shape.isLinear() || !gang.shapeOf(limit).isUniform() || !isInt<24>(shape.stride)) {
    return nullptr;
  }
  Value* highest = nullptr;
  const auto include = [&](Value* end) {
    highest = highest ? builder.CreateBinaryIntrinsic(Intrinsic::umax, highest, end) : end;
  };
  for (unsigned row = 0; row < gang.partCount(shape); ++row) {
    Value* first = gang.baseOf(value, row);
    include(first);
    if (shape.stride == 0) continue;
    const int64_t span = shape.stride * (builder.geometry.row - 1);
    include(builder.CreateAdd(first, ConstantInt::getSigned(first->getType(), span)));
  }
  return builder.CreateICmpULT(highest, gang.baseOf(limit));
}

void tellUnlessBelow(Gang& gang, ArrayRef<Value*> arguments) {
  LaneBuilder& builder = gang.builder;
  Value *value = arguments[0], *limit = arguments[1];
  const auto nothing = [] { return Values(); };
  const auto laneByLane = [&] {
    Value* failing =
        builder.both(gang.mask, builder.CreateICmpUGE(gang.vectorOf(value), gang.vectorOf(limit)));
    return builder.choose(builder.CreateNot(builder.any(failing)), nothing, [&] {
      tell(gang, failing, arguments[2], arguments.drop_front(3));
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
  Value* results = tell(gang, gang.mask, arguments[0], ArrayRef(arguments).drop_front());
  if (call.use_empty()) return {};
  LaneBuilder& builder = gang.builder;
  return {builder.CreateAlignedLoad(
      builder.vectorType(call.getType()),
      builder.CreateGEP(call.getType(), results, gang.firstLaneInWarp()), Align(sizeof(uint32_t)))};
}

}  // namespace hostwarp::compiler
