// Float arithmetic in every format. Halves are computed in f32, where rounding twice does no harm
// for a sum or a product.
#include <llvm/IR/PatternMatch.h>

#include "abi/tensor_map.h"
#include "compiler/ir/flushing.h"
#include "compiler/ir/nans.h"
#include "compiler/ptx/floats.h"

namespace hostwarp::compiler::lowering {
namespace {

namespace Intrinsic = llvm::Intrinsic;
using llvm::Instruction;

Value* flushing(Op& op, Instruction::BinaryOps opcode, Value* x, Value* y) {
  return insertFlushing(op, llvm::BinaryOperator::Create(opcode, x, y));
}

Value* magnitudeOf(Builder& b, Value* x) { return b.CreateUnaryIntrinsic(Intrinsic::fabs, x); }

Value* withSignOf(Builder& b, Value* magnitude, Value* sign) {
  return b.CreateBinaryIntrinsic(Intrinsic::copysign, magnitude, sign);
}

// Arithmetic on constants is folded at once, and LLVM's NaN is not the GPU's.
Value* unlessFoldedToNaN(Value* result) {
  const auto* constant = llvm::dyn_cast<llvm::ConstantFP>(result);
  if (!constant || !constant->isNaN()) return result;
  llvm::Type* type = result->getType();
  return type->isFloatTy() ? canonicalNaN(type) : llvm::ConstantFP::getNaN(type, /*Negative=*/true);
}

// As in the range reduction of expf.
bool hasSmallProduct(Value* x, Value* y, Value* z) {
  using namespace llvm::PatternMatch;
  const llvm::APFloat *factor = nullptr, *addend = nullptr;
  if (!match(y, m_APFloat(factor)) || !match(z, m_APFloat(addend)) || !isSaturatedToUnit(x))
    return false;
  const float size = std::abs(factor->convertToFloat());
  return size >= 1 && 2 * size <= addend->convertToFloat() && addend->convertToFloat() < 0x1p127F;
}

// The operations of one lane of an instruction. Their results still need finish().
class Arithmetic {
 public:
  explicit Arithmetic(Op& op)
      : op_(op), b(op.b), type_(infoOf(op.type()).lane), mode_(roundingOf(op)) {
    flushes_ = op.has("ftz") && type_ == Type::F32;
    // Between statements of inline PTX, the back end fuses what it can see through.
    flags_.setAllowContract(op.body.environment.mayFuse && !op.body.source() && !op.has("ftz") &&
                            bitsOf(type_) >= 32 && op.oneOf({"rn", "rz", "rm", "rp"}).empty());
  }

  Value* add(Value* x, Value* y, bool subtracts) {
    if (flushesNearest(op_, type_))
      return flushing(op_, subtracts ? Instruction::FSub : Instruction::FAdd, x, y);
    Value* sum = nullptr;
    if (mode_ == Rounding::Nearest)
      sum = subtracts ? b.CreateFSubFMF(x, y, flags_) : b.CreateFAddFMF(x, y, flags_);
    else
      sum = b.call(type_ == Type::F64 ? "__ptx_add_f64" : "__ptx_add_f32", x->getType(),
                   {x, subtracts ? b.CreateFNeg(y) : y, b.enumerator(mode_)});
    if (mode_ != Rounding::Nearest) sum = markAsArithmetic(b, sum);
    return flushes_ ? flush(op_, sum, type_) : sum;  // A subnormal sum is always exact.
  }

  Value* multiply(Value* x, Value* y) {
    if (mode_ == Rounding::Nearest)
      return flushes_ ? flushing(op_, Instruction::FMul, x, y) : b.CreateFMulFMF(x, y, flags_);
    if (type_ == Type::F64)
      return b.call("__ptx_mul_f64", x->getType(), {x, y, b.enumerator(mode_)});
    Value* exact =
        b.CreateFMul(b.CreateFPExt(x, b.getDoubleTy()), b.CreateFPExt(y, b.getDoubleTy()));
    return markAsArithmetic(b, narrowDouble(b, exact, mode_, flushes_));
  }

  Value* fma(Value* x, Value* y, Value* z) {
    llvm::Type* type = x->getType();
    if (type_ == Type::F16)  // The product is exact.
      return b.call("__ptx_add_f32", type, {b.CreateFMul(x, y), z, b.enumerator(Rounding::Odd)});
    if (type_ == Type::BF16) return multiplyAdd(b, x, y, z, Rounding::Odd);
    if (type_ == Type::F32 && mode_ != Rounding::Nearest) {
      if (hasSmallProduct(x, y, z)) {
        auto* sum = llvm::cast<Instruction>(
            b.call("__ptx_fma_small_product_f32", type, {x, y, z, b.enumerator(mode_)}));
        if (flushes_) setMark(*sum, kMayFlushMark);  // Only x could have been subnormal.
        return sum;
      }
      return markAsArithmetic(
          b, b.call("__ptx_fma_f32", type, {x, y, z, b.enumerator(mode_), b.getInt1(flushes_)}));
    }
    if (!flushes_) return multiplyAdd(b, x, y, z, mode_);
    return insertFlushing(
        op_, llvm::CallInst::Create(
                 Intrinsic::getOrInsertDeclaration(&b.module(), Intrinsic::fma, type), {x, y, z}));
  }

  Value* finish(Value* result) {
    result = unlessFoldedToNaN(result);
    if (type_ == Type::F16 && op_.has("ftz"))
      result = zeroIfBelow(b, result, result, 0x1p-14 - 0x1p-26);
    if (op_.has("sat")) result = saturateToUnit(b, result);
    if (op_.has("relu")) result = rectify(b, result);
    if (flushes_) op_.body.floats.flushed.insert(result);
    return narrow(b, result, type_);
  }

 private:
  Op& op_;
  Builder& b;
  Type type_;
  Rounding mode_;
  bool flushes_;
  llvm::FastMathFlags flags_;
};

// Holds a factor of a product until the sums that it is fused into.
Register& factorOf(Op& op, const ptx::Instruction& product, unsigned factor, unsigned lane,
                   const Value* model) {
  return op.body.registers.find(&product, 2 * lane + factor, Builder::widthOf(model));
}

// The operands of the fma that stands for a sum and an earlier product.
std::array<ValueList, 3> fuse(Op& op, const Fusions::Operand& fused, const ValueList& other) {
  std::array<ValueList, 3> operands{ValueList(), ValueList(), other};
  for (const auto [lane, model] : llvm::enumerate(other)) {
    for (const unsigned factor : {0, 1}) {
      operands[factor].push_back(op.body.registers.read(
          factorOf(op, *fused.product, factor, lane, model), model->getType()));
    }
  }
  const auto negateIf = [&](bool negate, ValueList& lanes) {
    for (Value*& lane : lanes) lane = negate ? op.b.CreateFNeg(lane) : lane;
  };
  negateIf(fused.isNegated != (op.is("sub") && fused.position == 2), operands[0]);
  negateIf(op.is("sub") && fused.position == 1, operands[2]);
  return operands;
}

// The f32 or f64 value of a division, a reciprocal or a square root.
Value* divideOrRoot(Op& op, Value* x, Value* y) {
  return unlessFoldedToNaN(op.is("sqrt") ? op.b.CreateUnaryIntrinsic(Intrinsic::sqrt, y)
                                         : op.b.CreateFDiv(x, y));
}

// The GPU's assembler computes a constant's reciprocal exactly.
Value* approximateReciprocal(Builder& b, Value* x) {
  if (llvm::isa<llvm::Constant>(x)) return b.CreateFDiv(Builder::floatLike(x, 1), x);
  return b.call("__ptx_rcp", x->getType(), x);
}

// An approximation in 16 bits is rounded toward zero. An f32 stays as it is.
Value* cutToHalf(Builder& b, Value* value, Type type) {
  if (type == Type::F32) return value;
  Value* cut = b.CreateAnd(b.bitsOf(value), type == Type::F16 ? 0xffffe000 : 0xffff0000);
  return narrow(b, b.CreateBitCast(cut, value->getType()), type);
}

// For .oob: a factor that is a tensor copy's out-of-bounds NaN makes the whole result 0.
void zeroIfOutOfBounds(Op& op, ValueList& results) {
  Builder& b = op.b;
  for (const size_t position : {1, 2}) {
    for (auto [result, factor] : llvm::zip(results, b.split(op.read(position), 16))) {
      Value* isFill = b.CreateICmpEQ(b.CreateAnd(factor, 0x7fff), b.getInt16(abi::kOutOfBoundsNaN));
      result = b.CreateSelect(isFill, b.getInt16(0), result);
    }
  }
}

}  // namespace

void lowerFloatArithmetic(Op& op) {
  Arithmetic arithmetic(op);
  const Fusions& fusions = op.body.fusions;
  const ptx::Instruction* self = &op.instruction();
  ValueList x = readForArithmetic(op, 1, op.type()), y = readForArithmetic(op, 2, op.type()), z;
  if (op.is("fma") || op.is("mad")) {
    z = readForArithmetic(op, 3, op.type());
  } else if (fusions.bySum.contains(self)) {
    const Fusions::Operand& fused = fusions.bySum.at(self);
    std::tie(x, y, z) = std::tuple_cat(fuse(op, fused, fused.position == 1 ? y : x));
  } else if (fusions.products.contains(self)) {
    for (unsigned lane = 0; lane < x.size(); ++lane) {
      op.write(factorOf(op, *self, 0, lane, x[lane]), x[lane]);
      op.write(factorOf(op, *self, 1, lane, y[lane]), y[lane]);
    }
  }

  ValueList lanes;
  for (size_t i = 0; i < x.size(); ++i)
    lanes.push_back(arithmetic.finish(!z.empty()     ? arithmetic.fma(x[i], y[i], z[i])
                                      : op.is("mul") ? arithmetic.multiply(x[i], y[i])
                                                     : arithmetic.add(x[i], y[i], op.is("sub"))));
  if (op.has("oob")) zeroIfOutOfBounds(op, lanes);
  op.write(op.b.join(lanes));
}

void lowerFloatDivide(Op& op) {
  Builder& b = op.b;
  const auto read = op.is("sqrt") ? readFloats : readForArithmetic;
  Value* y = read(op, op.is("div") ? 2 : 1, op.type())[0];
  Value* x = op.is("div") ? read(op, 1, op.type())[0] : Builder::floatLike(y, 1);
  const Rounding mode = roundingOf(op);
  // No root is subnormal, and f64 is never flushed.
  const bool flushes = op.has("ftz") && !op.is("sqrt") && op.type() == Type::F32;
  if (mode == Rounding::Nearest)
    return op.write(flushes ? flushing(op, Instruction::FDiv, x, y) : divideOrRoot(op, x, y));
  if (op.type() == Type::F32) {
    // An inexact result is too far from any f32, or tie of two, to be rounded onto it in f64.
    Value* wide =
        divideOrRoot(op, b.CreateFPExt(x, b.getDoubleTy()), b.CreateFPExt(y, b.getDoubleTy()));
    return op.write(markAsArithmetic(b, narrowDouble(b, wide, mode, flushes)));
  }
  op.write(op.is("sqrt") ? b.call("__ptx_sqrt_f64", y->getType(), {y, b.enumerator(mode)})
                         : b.call("__ptx_div_f64", y->getType(), {x, y, b.enumerator(mode)}));
}

void lowerFloatSign(Op& op) {
  Builder& b = op.b;
  const Type type = infoOf(op.type()).lane;
  ValueList lanes = b.split(op.read(1), bitsOf(type));
  for (Value*& lane : lanes) {
    if (op.has("ftz")) lane = flush(op, lane, type);
    if (bitsOf(type) == 16)
      lane = op.is("neg") ? b.CreateXor(lane, 0x8000) : b.CreateAnd(lane, 0x7fff);
    else
      lane = markAsArithmetic(b, op.is("neg") ? b.CreateFNeg(lane) : magnitudeOf(b, lane));
    if (op.has("ftz")) op.body.floats.flushed.insert(lane);
  }
  op.write(b.join(lanes));
}

void lowerCopySign(Op& op) {
  Value* sign = op.read(1);
  op.write(withSignOf(op.b, op.read(2), sign));
}

void lowerFloatExtreme(Op& op) {
  Builder& b = op.b;
  const auto combine = [&](Value* x, Value* y) {
    Value* sign = op.has("xorsign") ? b.CreateXor(b.bitsOf(x), b.bitsOf(y)) : nullptr;
    if (op.has("abs")) {
      x = magnitudeOf(b, x);
      y = magnitudeOf(b, y);
    }
    Value* result = floatExtreme(b, op.is("min"), x, y);
    if (sign) result = withSignOf(b, result, b.CreateBitCast(sign, x->getType()));
    if (!op.has("NaN")) return result;
    return b.CreateSelect(b.CreateFCmpUNO(x, y), canonicalNaN(b.getFloatTy()), result);
  };
  ValueList lanes = readFloats(op, 1, op.type());
  const size_t last = op.type() == Type::F32 && op.operandCount() > 3 ? 3 : 2;
  for (size_t position = 2; position <= last; ++position)
    for (auto [lane, other] : llvm::zip(lanes, readFloats(op, position, op.type())))
      lane = combine(lane, other);
  for (Value*& lane : lanes) {
    if (op.has("ftz")) op.body.floats.flushed.insert(lane);
    lane = narrow(b, lane, infoOf(op.type()).lane);
  }
  op.write(b.join(lanes));
}

// Both forms multiply by a reciprocal. For a huge divisor, the reciprocal of .approx is 0.
void lowerApproximateDivide(Op& op) {
  Builder& b = op.b;
  Value* x = (op.has("full") ? readFloats : readForArithmetic)(op, 1, Type::F32)[0];
  Value* y = readFloats(op, 2, Type::F32)[0];
  const auto number = [&](double value) { return Builder::floatLike(y, value); };
  Value* isHuge = b.CreateFCmpOGT(magnitudeOf(b, y), number(0x1p126));
  Value* scale = op.has("full") ? b.CreateSelect(isHuge, number(0.25), number(1)) : number(1);
  if (!op.has("ftz"))
    scale =
        b.CreateSelect(b.CreateFCmpOLT(magnitudeOf(b, y), number(0x1p-126)), number(0x1p24), scale);
  Value* reciprocal = approximateReciprocal(b, b.CreateFMul(y, scale));
  if (op.has("approx"))
    reciprocal = b.CreateSelect(isHuge, withSignOf(b, number(0), y), reciprocal);
  Value* scaled = b.CreateFMul(x, scale);
  op.write(op.has("ftz") ? flushing(op, Instruction::FMul, scaled, reciprocal)
                         : unlessFoldedToNaN(b.CreateFMul(scaled, reciprocal)));
}

void lowerApproximation(Op& op) {
  Builder& b = op.b;
  const bool flushes = op.has("ftz");
  if (op.is("rcp") || op.is("sqrt")) {
    Value* x = readFloats(op, 1, Type::F32)[0];
    Value* result = markAsArithmetic(
        b, op.is("rcp") ? approximateReciprocal(b, x) : b.call("__ptx_sqrt", x->getType(), x));
    return op.write(flushes && op.is("rcp") ? flush(op, result, Type::F32) : result);
  }
  const Type type = infoOf(op.type()).lane;
  ValueList lanes = b.split(op.read(1), bitsOf(type));
  for (Value*& lane : lanes) {
    lane = b.call(llvm::Twine("__ptx_") + op.opcode(), b.getFloatTy(),
                  {widen(b, lane, type), b.getInt1(flushes)});
    lane = markAsArithmetic(b, lane);
    if (flushes) op.body.floats.flushed.insert(lane);
    lane = cutToHalf(b, lane, type);
  }
  op.write(b.join(lanes));
}

// With .ftz, these read and write only the upper word.
void lowerDoubleApproximation(Op& op) {
  Builder& b = op.b;
  const auto shorten = [&](Value* value) {
    if (!op.has("ftz")) return value;
    Value* upper = b.CreateAnd(b.bitsOf(flush(op, value, Type::F64)), uint64_t{0xffffffff} << 32);
    return b.CreateBitCast(upper, b.getDoubleTy());
  };
  Value* x = shorten(op.read(1));
  if (op.is("rsqrt")) x = b.CreateUnaryIntrinsic(Intrinsic::sqrt, x);
  op.write(shorten(b.CreateFDiv(Builder::floatLike(x, 1), x)));
}

}  // namespace hostwarp::compiler::lowering
