// cvt
#include <cmath>

#include "compiler/ir/nans.h"
#include "compiler/ptx/floats.h"

namespace hostwarp::compiler::lowering {
namespace {

namespace Intrinsic = llvm::Intrinsic;

// .ftz concerns f32 alone, and the GPU ignores it on the way to f16.
ValueList readSource(Op& op, size_t position) {
  const Type source = op.type(1), lane = infoOf(source).lane;
  if (source == Type::F32 && op.type(0) != Type::F16) return readFloats(op, position, source);
  ValueList lanes = op.b.split(op.read(position, source), bitsOf(lane));
  for (Value*& value : lanes) value = widen(op.b, value, lane);
  return lanes;
}

Value* roundToIntegral(Op& op, Value* value) {
  const Modifier mode = op.oneOf({"rni", "rzi", "rmi", "rpi"});
  if (mode.empty()) return value;
  return op.b.CreateUnaryIntrinsic(mode == "rni"   ? Intrinsic::roundeven
                                   : mode == "rzi" ? Intrinsic::trunc
                                   : mode == "rmi" ? Intrinsic::floor
                                                   : Intrinsic::ceil,
                                   value);
}

// From f32 or f64 to one lane of the destination type.
Value* toDestination(Op& op, Value* value) {
  Builder& b = op.b;
  const Type type = infoOf(op.type()).lane;
  const Rounding mode = roundingOf(op);
  if (type == Type::F64)
    value = b.CreateFPExt(value, b.getDoubleTy());
  else if (value->getType()->isDoubleTy() && flushesNearest(op, type))
    value = insertFlushing(op, new llvm::FPTruncInst(value, b.getFloatTy()));
  else if (value->getType()->isDoubleTy())
    value = type == Type::F32 ? narrowDouble(b, value, mode, op.has("ftz"))
                              : narrowDouble(b, value, Rounding::Odd);
  else if (type == Type::F32 && op.type(1) == Type::BF16 && op.has("ftz"))
    value = flush(op, value, Type::F32);
  else if (type == Type::F32 &&
           (op.type(1) == Type::F16 || (op.type(1) == Type::F32 && op.has("ftz"))))
    value = markAsArithmetic(b, value);
  if (op.has("sat")) value = saturateToUnit(b, value);
  if (op.has("relu")) value = rectify(b, value);
  if (type == Type::F32 && op.has("ftz")) op.body.floats.flushed.insert(value);
  return narrow(b, value, type, mode, op.has("satfinite"));
}

Value* toFloat(Builder& b, Value* integer, bool isSigned, llvm::Type* type) {
  return isSigned ? b.CreateSIToFP(integer, type) : b.CreateUIToFP(integer, type);
}

}  // namespace

void lowerIntegerToInteger(Op& op) {
  const Type to = op.type(0), from = op.type(1);
  Value* value = op.read(1, from);
  if (op.has("sat")) value = op.b.saturate(value, isSigned(from), bitsOf(to), isSigned(to));
  op.write(op.b.resize(value, bitsOf(to), isSigned(from)), isSigned(to));
}

// The conversion always saturates. NaN gives 0, or the top bit alone if either side has 64 bits.
void lowerFloatToInteger(Op& op) {
  Builder& b = op.b;
  const unsigned bits = bitsOf(op.type());
  const bool isSigned = ptx::isSigned(op.type());
  Value* source = readSource(op, 1)[0];
  Value* value = op.has("rzi") ? source : roundToIntegral(op, source);

  const double limit = std::ldexp(1, bits - isSigned);
  const double below = value->getType()->isFloatTy()
                           ? std::nextafter(static_cast<float>(limit), 0.0F)
                           : std::nextafter(limit, 0.0);
  Value *low = Builder::floatLike(value, isSigned ? -limit : 0),
        *high = Builder::floatLike(value, below);
  Value* inRange = b.CreateSelect(b.CreateFCmpOGT(value, low), value, low);
  inRange = b.CreateSelect(b.CreateFCmpOLT(inRange, high), inRange, high);
  llvm::Type* wide = b.getIntNTy(std::max(bits, 32U));
  Value* result =
      isSigned || bits < 32 ? b.CreateFPToSI(inRange, wide) : b.CreateFPToUI(inRange, wide);
  result = b.resize(result, bits);

  if (limit - below > 1) {  // The largest integer is not representable.
    Value* largest = b.getInt(llvm::APInt::getLowBitsSet(bits, bits - isSigned));
    result = b.CreateSelect(b.CreateFCmpOGT(value, high), largest, result);
  }
  // So far NaN gives the lowest value.
  const bool nanGivesTopBit = bits == 64 || op.type(1) == Type::F64;
  if (nanGivesTopBit != isSigned) {
    Value* forNaN =
        b.getInt(nanGivesTopBit ? llvm::APInt::getSignMask(bits) : llvm::APInt(bits, 0));
    result = b.CreateSelect(b.CreateFCmpUNO(source, source), forNaN, result);
  }
  op.write(result, isSigned);
}

void lowerIntegerToFloat(Op& op) {
  Builder& b = op.b;
  const Type to = op.type(0), from = op.type(1);
  const Rounding mode = roundingOf(op);
  Value* integer = op.read(1, from);
  Value* value = nullptr;
  // Whatever is inexact in f32 overflows f16 anyway.
  if (to != Type::F64 && (bitsOf(from) <= 16 || to == Type::F16)) {
    value = toFloat(b, integer, isSigned(from), b.getFloatTy());
  } else if (mode == Rounding::Nearest && to != Type::BF16) {
    value = toFloat(b, integer, isSigned(from), b.typeOf(to));
  } else if (bitsOf(from) <= 32) {
    value = toFloat(b, integer, isSigned(from), b.getDoubleTy());
  } else {
    Value* high = toFloat(b, b.bitField(integer, 32, 32), isSigned(from), b.getDoubleTy());
    high = b.CreateFMul(high, Builder::floatLike(high, 0x1p32));
    Value* low = b.CreateUIToFP(b.resize(integer, 32), b.getDoubleTy());
    value = b.call("__ptx_add_f64", b.getDoubleTy(),
                   {high, low, b.enumerator(to == Type::F64 ? mode : Rounding::Odd)});
  }
  op.write(toDestination(op, value));
}

void lowerFloatToFloat(Op& op) {
  ValueList lanes = readSource(op, 1);
  // Of two operands, the first lands in the upper half.
  if (isPacked(op.type(0)) && !isPacked(op.type(1))) lanes = {readSource(op, 2)[0], lanes[0]};
  for (Value*& lane : lanes) lane = toDestination(op, roundToIntegral(op, lane));
  op.write(op.b.join(lanes));
}

void lowerPack(Op& op) {
  Builder& b = op.b;
  const unsigned bits = bitsOf(op.type());
  Value* result = bits == 16 ? b.getInt32(0) : op.readWord(3);
  for (const size_t position : {1, 2}) {
    Value* field = b.saturate(op.readWord(position), true, bits, isSigned(op.type()));
    result = b.CreateOr(b.CreateShl(result, bits), b.extendedField(field, 0, bits, false));
  }
  op.write(result);
}

}  // namespace hostwarp::compiler::lowering
