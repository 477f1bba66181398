#include "compiler/ptx/floats.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/ir/flushing.h"
#include "compiler/ir/nans.h"

namespace hostwarp::compiler::lowering {
namespace {

namespace Intrinsic = llvm::Intrinsic;

struct NarrowFormat {
  unsigned exponentBits, fractionBits;
  uint32_t largest;
};

NarrowFormat formatOf(Type type) {
  switch (type) {
    case Type::E4M3:
      return {4, 3, 0x7e};  // It has no infinity.
    case Type::E5M2:
      return {5, 2, 0x7b};
    case Type::F16:
      return {5, 10, 0x7bff};
    case Type::BF16:
      return {8, 7, 0x7f7f};
    default:
      return {8, 10, 0x3fbff};  // tf32, without its 13 unused bits.
  }
}

Value* widenHalf(Builder& b, Value* bits) {
  return b.CreateFPExt(b.CreateBitCast(bits, b.getHalfTy()), b.getFloatTy());
}

Value* isNaN(Builder& b, Value* value) { return b.CreateFCmpUNO(value, value); }

}  // namespace

Rounding roundingOf(const Op& op) {
  const Modifier mode = op.oneOf({"rz", "rm", "rp", "rna"});
  if (mode.empty()) return Rounding::Nearest;
  if (mode == "rna") return Rounding::NearestAway;
  return mode == "rz" ? Rounding::Zero : mode == "rm" ? Rounding::Down : Rounding::Up;
}

ValueList readFloats(Op& op, size_t position, Type type) {
  const Type laneType = infoOf(type).lane;
  const bool flushes = op.has("ftz") && (laneType == Type::F16 || laneType == Type::F32);
  ValueList lanes = op.b.split(op.read(position, type), bitsOf(laneType));
  for (Value*& lane : lanes)
    lane = widen(op.b, flushes ? flush(op, lane, laneType) : lane, laneType);
  return lanes;
}

// Directed rounding tests the sign of the rounding error, which may be subnormal.
bool toleratesFlushing(const Op& op) {
  return (op.has("ftz") && roundingOf(op) == Rounding::Nearest) || op.is("tanh");
}

bool flushesNearest(const Op& op, Type type) {
  return type == Type::F32 && op.has("ftz") && roundingOf(op) == Rounding::Nearest;
}

ValueList readForArithmetic(Op& op, size_t position, Type type) {
  if (!flushesNearest(op, type)) return readFloats(op, position, type);
  Value* value = op.read(position, type);
  return {llvm::isa<llvm::Constant>(value) ? flush(op, value, type) : value};
}

Value* insertFlushing(Op& op, llvm::Instruction* operation) {
  op.b.Insert(operation);
  // LLVM would fold it to a NaN that is not the GPU's.
  llvm::Constant* folded = llvm::ConstantFoldInstruction(operation, operation->getDataLayout());
  if (folded && folded->isNaN() && folded->getType()->isFloatTy())
    return canonicalNaN(folded->getType());
  setMark(*operation, kFlushesMark);
  op.body.floats.flushed.insert(operation);
  return operation;
}

Value* widen(Builder& b, Value* lane, Type type) {
  switch (type) {
    case Type::F16:
      return widenHalf(b, lane);
    case Type::BF16:
      return b.CreateBitCast(b.CreateShl(b.resize(lane, 32), 16), b.getFloatTy());
    case Type::TF32:
      return b.CreateBitCast(b.CreateAnd(lane, 0xffffe000), b.getFloatTy());
    case Type::E5M2:
      return widenHalf(b, b.CreateShl(b.resize(lane, 16), 8));
    case Type::E4M3: {  // Read as an f16 with a short exponent, and then scaled.
      Value* asHalf = b.CreateAnd(b.CreateShl(b.resize(lane, 16, true), 7), 0xbf80);
      Value* isNumber = b.CreateICmpNE(b.CreateAnd(lane, 0x7f), b.getInt8(0x7f));
      Value* scaled = widenHalf(b, b.CreateSelect(isNumber, asHalf, b.getInt16(0x7fff)));
      return b.CreateFMul(scaled, Builder::floatLike(scaled, 256));
    }
    default:
      return b.CreateBitCast(lane, b.typeOf(type));
  }
}

Value* narrow(Builder& b, Value* value, Type type, Rounding mode, bool staysFinite) {
  if (type == Type::F32 || type == Type::F64) return value;
  if (mode == Rounding::Nearest && !staysFinite && bitsOf(type) == 16) {
    Value* bits = nullptr;
    if (type == Type::F16) {
      bits = b.bitsOf(b.CreateFPTrunc(value, b.getHalfTy()));
    } else {
      Value* increment =
          b.CreateAdd(b.extendedField(b.bitsOf(value), 16, 1, false), b.getInt32(0x7fff));
      bits = b.bitField(b.CreateAdd(b.bitsOf(value), increment), 16, 16);
    }
    return b.CreateSelect(isNaN(b, value), b.getInt16(0x7fff), bits);
  }
  const NarrowFormat format = formatOf(type);
  Value* bits = b.call("__ptx_encode", b.getInt32Ty(),
                       {value, b.getInt32(format.exponentBits), b.getInt32(format.fractionBits),
                        b.getInt32(format.largest), b.enumerator(mode), b.getInt1(staysFinite)});
  return type == Type::TF32 ? b.CreateShl(bits, 13) : b.resize(bits, bitsOf(type));
}

Value* narrowDouble(Builder& b, Value* value, Rounding mode, bool flushes) {
  if (mode == Rounding::Nearest && !flushes) return b.CreateFPTrunc(value, b.getFloatTy());
  return b.call("__ptx_narrow_f64", b.getFloatTy(),
                {value, b.enumerator(mode), b.getInt1(flushes)});
}

Value* flush(Op& op, Value* lane, Type type) {
  Builder& b = op.b;
  if (op.body.floats.flushed.contains(lane) && type == Type::F32) return lane;
  if (type == Type::F32 && lane->getType()->isFloatTy()) {  // Without looking at a NaN's bits.
    Value* result = flushFloat(b, lane);
    op.body.floats.flushed.insert(result);
    return result;
  }
  const unsigned width = bitsOf(type);
  const unsigned exponentBits = type == Type::F64 ? 11 : type == Type::F16 ? 5 : 8;
  Value* bits = b.bitsOf(lane);
  Value* exponent =
      b.CreateAnd(bits, llvm::APInt::getBitsSet(width, width - 1 - exponentBits, width - 1));
  Value* sign = b.CreateAnd(bits, llvm::APInt::getSignMask(width));
  Value* result =
      b.CreateBitCast(b.CreateSelect(b.CreateIsNull(exponent), sign, bits), lane->getType());
  op.body.floats.flushed.insert(result);
  return result;
}

// In this form each step is one x86 instruction.
Value* saturateToUnit(Builder& b, Value* value) {
  Value *zero = Builder::floatLike(value, 0), *one = Builder::floatLike(value, 1);
  Value* positive = b.CreateSelect(b.CreateFCmpOGT(value, zero), value, zero);
  return b.CreateSelect(b.CreateFCmpOLT(positive, one), positive, one);
}

bool isSaturatedToUnit(Value* value) {
  using namespace llvm::PatternMatch;
  return match(value, m_OrdFMin(m_OrdFMax(m_Value(), m_PosZeroFP()), m_FPOne()));
}

Value* rectify(Builder& b, Value* value) {
  Value* zero = Builder::floatLike(value, 0);
  return b.CreateSelect(b.CreateFCmpOLE(value, zero), zero, value);
}

Value* floatExtreme(Builder& b, bool isMinimum, Value* x, Value* y) {
  return b.CreateBinaryIntrinsic(isMinimum ? Intrinsic::minimumnum : Intrinsic::maximumnum, x, y);
}

Value* multiplyAdd(Builder& b, Value* x, Value* y, Value* z, Rounding mode) {
  llvm::Type* type = x->getType();
  if (mode == Rounding::Nearest) return b.CreateIntrinsic(Intrinsic::fma, type, {x, y, z});
  if (type->isDoubleTy()) return b.call("__ptx_fma_f64", type, {x, y, z, b.enumerator(mode)});
  return b.call("__ptx_fma_f32", type, {x, y, z, b.enumerator(mode), b.getFalse()});
}

}  // namespace hostwarp::compiler::lowering
