#include "compiler/widen/gang.h"

#include <llvm/Analysis/VectorUtils.h>

namespace hostwarp::compiler {

using namespace llvm;

Gang::Gang(LaneBuilder& builder, Environment& environment, const Divergence& divergence,
           Frame& frame, RegionDriver& driver, Value* index, Value* mask)
    : builder(builder),
      environment(environment),
      divergence(divergence),
      frame(frame),
      driver(driver),
      index(index),
      firstThread(builder.CreateShl(index, Log2_32(builder.geometry.width), "", true, true)),
      mask(mask) {}

Value* Gang::baseOf(Value* linear, unsigned row) {
  if (auto* constant = dyn_cast<Constant>(linear)) {
    Type* type = builder.scalarType(constant->getType());
    if (isa<UndefValue>(constant)) return Constant::getNullValue(type);
    const auto* cast = dyn_cast<ConstantExpr>(constant);
    if (cast && cast->getOpcode() == Instruction::IntToPtr) {
      return builder.CreateZExtOrTrunc(cast->getOperand(0), type);
    }
    return builder.CreateBitOrPointerCast(constant, type);
  }
  const Values& parts = parts_.at(linear);
  return parts[parts.size() == 1 ? 0 : row];
}

Value* Gang::expand(ArrayRef<Value*> bases, int64_t stride) {
  const GangGeometry geometry = builder.geometry;
  Value* vector = nullptr;
  if (bases.size() == 1) {
    vector = builder.splat(bases.front());
  } else if (bases.front()->getType()->isIntegerTy(1)) {
    Type* type = builder.getIntNTy(geometry.width);
    Value* bits = Constant::getNullValue(type);
    for (const auto [row, base] : enumerate(bases)) {
      const APInt lanes =
          APInt::getBitsSet(geometry.width, row * geometry.row, (row + 1) * geometry.row);
      bits = builder.CreateOr(builder.CreateAnd(builder.CreateSExt(base, type), lanes), bits);
    }
    vector = builder.maskFrom(bits);
  } else {
    Values rows;
    for (Value* base : bases) rows.push_back(builder.CreateVectorSplat(geometry.row, base));
    vector = builder.joinRows(rows);
  }
  if (stride == 0) return vector;
  const Values steps(geometry.rows(), builder.steps(bases.front()->getType(), stride));
  return builder.CreateAdd(vector, builder.joinRows(steps));
}

Value* Gang::vectorOf(Value* value) {
  if (isa<Constant>(value)) return builder.splat(baseOf(value));
  const Shape shape = shapeOf(value);
  const Values& parts = parts_.at(value);
  return shape.isLinear() ? expand(parts, shape.stride) : parts.front();
}

Values Gang::partsAs(Value* value, const Shape& shape) {
  if (isa<UndefValue>(value)) {
    Type* type = builder.scalarType(value->getType());
    return Values(partCount(shape),
                  UndefValue::get(shape.isLinear() ? type : builder.vectorType(type)));
  }
  if (!shape.isLinear()) return {vectorOf(value)};
  Values parts;
  for (unsigned row = 0; row < partCount(shape); ++row) parts.push_back(baseOf(value, row));
  return parts;
}

void Gang::define(Instruction& instruction, Values parts) {
  const bool isVector = parts.front()->getType()->isVectorTy();
  if (!shapeOf(&instruction).isLinear() && !isVector) {
    parts = {expand(parts, 0)};
  } else if (shapeOf(&instruction).isLinear() && isVector) {
    parts = {builder.CreateExtractElement(parts.front(), uint64_t{0})};  // A gang of one.
  }
  parts_[&instruction] = std::move(parts);
}

void Gang::defineComponents(Instruction& whole, SmallVector<Values> components) {
  if (whole.getType()->isVectorTy() || whole.getType()->isStructTy()) {
    components_[&whole] = std::move(components);
  } else {
    define(whole, components.front());
  }
}

Value* Gang::firstLaneInWarp() {
  if (builder.geometry.width >= abi::kWarpSize) return builder.getInt32(0);
  return builder.CreateAnd(firstThread, abi::kWarpSize - 1);
}

Value* Gang::laneBits(Value* lanes) {
  return builder.CreateShl(builder.CreateZExt(builder.bits(lanes), builder.getInt32Ty()),
                           firstLaneInWarp());
}

Values writtenBy(const Access& access) {
  if (!access.value()) return {};
  if (!access.type->isVectorTy()) return {access.value()->get()};
  Values components;
  for (unsigned index = 0; index < access.components(); ++index) {
    components.push_back(findScalarElement(*access.value(), index));
  }
  return components;
}

}  // namespace hostwarp::compiler
