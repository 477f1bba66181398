#include "compiler/widen/lane_addresses.h"

namespace hostwarp::compiler {

using namespace llvm;

Value* addressInRow(Gang& gang, const Access& access, const AddressPattern& pattern, unsigned row,
                    Value* root) {
  LaneBuilder& builder = gang.builder;
  Type* type = builder.scalarType(access.pointer()->getType());
  Value* sum = nullptr;
  const auto add = [&](Value* value, int64_t scale) {
    if (scale != 1)
      value = builder.CreateMul(value, builder.CreateTrunc(builder.getInt64(scale), type));
    sum = sum ? builder.CreateAdd(sum, value) : value;
  };
  if (root)
    add(builder.CreateIntCast(root, type, pattern.extension != AddressPattern::Unsigned),
        pattern.scale);
  // Inner terms first, as the kernel had them: they change least often.
  for (const auto& [value, scale] : reverse(pattern.terms)) add(gang.baseOf(value, row), scale);
  return sum ? sum : Constant::getNullValue(type);
}

LaneAddresses::LaneAddresses(Gang& gang, const Access& access, const AddressPattern& pattern)
    : gang_(gang),
      use_(useOf(access)),
      start_(Constant::getNullValue(gang.builder.scalarType(access.pointer()->getType()))) {
  LaneBuilder& builder = gang.builder;
  const Shape shape = gang.shapeOf(access.address());
  const bool termsAreUniform =
      all_of(pattern.terms, [&](const auto& term) { return gang.shapeOf(term.value).isUniform(); });

  if (shape.isLinear() && !shape.perRow && isInt<24>(shape.stride)) {
    start_ = gang.baseOf(access.address());
    indices_ = gang.expand(builder.getInt32(0), shape.stride);
  } else if (!access.isShared() && !shape.isLinear() && termsAreUniform && pattern.scale > 0) {
    start_ = addressInRow(gang, access, pattern, 0, nullptr);
    scale_ = pattern.scale;
    indices_ = gang.vectorOf(pattern.root);
    const unsigned bits = indices_->getType()->getScalarSizeInBits();
    if (pattern.extension == AddressPattern::Unsigned && bits == 32) {
      constexpr uint64_t kBias = uint64_t{1} << 31;
      indices_ = builder.CreateXor(indices_, kBias);
      start_ = builder.CreateAdd(start_, builder.getInt64(kBias * scale_));
    } else {
      indices_ = builder.CreateIntCast(indices_,
                                       builder.vectorType(builder.getIntNTy(bits <= 32 ? 32 : 64)),
                                       pattern.extension == AddressPattern::Signed);
    }
  } else {
    indices_ = gang.vectorOf(access.address());
  }
}

Value* LaneAddresses::address(Value* index) const {
  LaneBuilder& builder = gang_.builder;
  Type* type = start_->getType();
  return builder.CreateAdd(
      builder.CreateMul(builder.CreateSExt(index, type), ConstantInt::get(type, scale_)), start_);
}

Value* LaneAddresses::hostPointer(Value* index) const {
  Environment& environment = gang_.environment;
  if (environment.variant().registeredMemory) return environment.hostPointer(address(index), use_);
  LaneBuilder& builder = gang_.builder;
  return builder.CreateGEP(ArrayType::get(builder.getInt8Ty(), scale_),
                           environment.hostPointer(start_, use_), index);
}

Value* LaneAddresses::hostPointers(uint64_t bytes) const {
  LaneBuilder& builder = gang_.builder;
  Value* start =
      builder.CreatePtrAdd(gang_.environment.hostPointer(start_, use_), builder.getInt64(bytes));
  return builder.CreateGEP(ArrayType::get(builder.getInt8Ty(), scale_), start, indices_);
}

// start + scale (4 q + r) lies in word scale q + (start + scale r) / 4, which keeps indices narrow.
std::pair<Value*, Value*> LaneAddresses::hostWords() const {
  LaneBuilder& builder = gang_.builder;
  Value* indices = scale_ < 4
                       ? indices_
                       : builder.CreateSExt(indices_, builder.vectorType(builder.getInt64Ty()));
  Type* type = indices->getType();
  Value* scale = ConstantInt::get(type, scale_);
  Value* start = gang_.environment.hostPointer(start_, use_);
  Value* skew = builder.CreateAnd(builder.CreatePtrToInt(start, builder.getInt64Ty()), 3);
  Value* bytes = builder.CreateAdd(builder.CreateMul(builder.CreateAnd(indices, 3), scale),
                                   builder.splat(builder.CreateTrunc(skew, type->getScalarType())));
  Value* words = builder.CreateAdd(builder.CreateMul(builder.CreateAShr(indices, 2), scale),
                                   builder.CreateLShr(bytes, 2));
  Value* places = builder.CreateTrunc(bytes, builder.vectorType(builder.getInt32Ty()));
  return {builder.CreateGEP(builder.getInt32Ty(),
                            builder.CreatePtrAdd(start, builder.CreateNeg(skew)), words),
          builder.CreateAnd(builder.CreateShl(places, 3), 31)};
}

}  // namespace hostwarp::compiler
