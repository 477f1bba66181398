#include "compiler/analysis/shape.h"

#include <bit>

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "abi/kernel.h"
#include "compiler/ir/primitives.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;
using namespace PatternMatch;

// A run shorter than this is not worth looking for.
constexpr uint64_t kShortestRun = 16;

uint8_t saturate(unsigned count) { return std::min<unsigned>(count, Shape::kAllBits); }

unsigned widthOf(const Value& value) {
  Type* type = value.getType();
  return type->isIntegerTy() ? type->getIntegerBitWidth() : 64;
}

class Deriver {
 public:
  Deriver(const Instruction& instruction, GangGeometry geometry,
          function_ref<Shape(const Value*)> shapeOf)
      : instruction_(instruction), geometry_(geometry), width_(widthOf(instruction)) {
    const auto* call = dyn_cast<CallInst>(&instruction);
    for (const Value* operand : call ? call->args() : instruction.operands()) {
      const Shape shape = shapeOf(operand);
      operands_.push_back(shape.kind == Shape::Unknown ? Shape::uniform() : shape);
    }
  }

  Shape derive() const {
    Shape shape = byOperation();
    if (geometry_.width == 1 && !shape.isUniform()) return Shape::uniform();
    if (shape.stride != 0 && (width_ == 1 || width_ > 64)) return Shape::varying();
    if (width_ < 64) shape.stride = SignExtend64(shape.stride, width_);
    if (shape.kind == Shape::Linear) {
      if (shape.bits >= width_) shape.bits = Shape::kAllBits;
      if (shape.zeros >= width_) {
        shape.zeros = Shape::kAllBits;
        shape.perRow = false;
      }
    }
    return shape;
  }

 private:
  // The conservative shape, which is valid for any function of the operands.
  Shape general() const {
    Shape result = Shape::uniform();
    for (const Shape& operand : operands_) {
      if (operand.kind == Shape::Varying || operand.stride != 0) return Shape::varying();
      if (operand.kind == Shape::Likely) result = Shape::likely(0);
      if (result.isLinear()) result.perRow |= operand.perRow;
    }
    return result;
  }

  // For a result that is exactly linear if the operands are.
  Shape linear(uint64_t stride, unsigned zeros, unsigned bits) const {
    Shape result{Shape::Linear, false, saturate(zeros), saturate(bits),
                 static_cast<int64_t>(stride)};
    for (const Shape& operand : operands_) {
      if (!operand.isLinear()) return likely(stride);
      result.perRow |= operand.perRow;
    }
    return result;
  }

  Shape likely(uint64_t stride) const {
    const auto isVarying = [](const Shape& operand) { return operand.kind == Shape::Varying; };
    return any_of(operands_, isVarying) ? Shape::varying()
                                        : Shape::likely(static_cast<int64_t>(stride));
  }

  std::optional<uint64_t> constant(unsigned index) const {
    const auto* value = dyn_cast<ConstantInt>(instruction_.getOperand(index));
    return value && value->getBitWidth() <= 64 ? std::optional(value->getZExtValue())
                                               : std::nullopt;
  }

  // How many low bits the lane's offset takes, if adding it to the base can never carry out of
  // them. The higher bits are then the same throughout a row.
  std::optional<unsigned> offsetBits(const Shape& shape, unsigned width) const {
    if (!shape.isLinear() || shape.stride < 0 || shape.stride > (1 << 24)) return std::nullopt;
    const unsigned bits = std::bit_width(static_cast<uint64_t>(shape.stride) * (geometry_.row - 1));
    return bits <= shape.zeros && bits < width ? std::optional(bits) : std::nullopt;
  }

  bool offsetIsBelow(const Shape& shape, unsigned bit) const {
    const std::optional<unsigned> bits = offsetBits(shape, widthOf(*instruction_.getOperand(0)));
    return bits && *bits <= bit;
  }

  Shape byOperation() const {
    if (const Primitive primitive = primitiveOf(&instruction_); primitive != Primitive::None) {
      return ofPrimitive(primitive);
    }
    if (isa<BinaryOperator>(instruction_) && instruction_.getType()->isIntegerTy()) {
      return ofArithmetic(operands_[0], operands_[1]);
    }
    if (isa<MinMaxIntrinsic>(instruction_) && !general().isLinear()) {
      return operands_[0].meet(operands_[1]).mixed();
    }
    if (match(&instruction_, m_Intrinsic<Intrinsic::abs>()) && operands_[0].stride != 0)
      return likely(operands_[0].stride);
    switch (instruction_.getOpcode()) {
      case Instruction::Freeze:
        return operands_[0];
      case Instruction::Trunc:
      case Instruction::PtrToInt:
      case Instruction::IntToPtr:
        return linear(operands_[0].stride, operands_[0].zeros, operands_[0].bits);
      case Instruction::ZExt:
      case Instruction::SExt:
        return ofExtension(operands_[0]);
      case Instruction::ICmp:
        return ofComparison();
      case Instruction::Select:
        return ofSelection();
      case Instruction::Load:
        return mayChangeBetweenGangs(cast<LoadInst>(instruction_)) ? Shape::varying() : general();
      case Instruction::AtomicRMW:
      case Instruction::AtomicCmpXchg:
        return Shape::varying();
      default:
        return general();
    }
  }

  bool mayChangeBetweenGangs(const LoadInst& load) const {
    const bool isShared = load.getPointerAddressSpace() != 0;
    return geometry_.isWholeBlock() && (!load.isSimple() || !(isShared || geometry_.trustsLoads));
  }

  Shape ofPrimitive(Primitive primitive) const {
    const auto& call = cast<CallInst>(instruction_);
    Shape shape = Shape::uniform();
    if (const auto range = call.getRange()) shape.bits = range->getUnsignedMax().getActiveBits();
    if (const MaybeAlign alignment = call.getRetAlign()) shape.zeros = Log2(*alignment);
    if (isPure(primitive) && primitive != Primitive::Thread) return shape;
    if (primitive == Primitive::ResumePoint || primitive == Primitive::Result) return shape;
    if (geometry_.isWholeBlock()) return Shape::varying();
    switch (primitive) {
      case Primitive::Thread:
        shape.bits = std::min<unsigned>(shape.bits, Log2_32(abi::kMaxBlockThreads));
        shape.stride = geometry_.width > 1;
        shape.zeros = Log2_32(geometry_.row);
        shape.perRow = geometry_.rows() > 1;
        return shape;
      case Primitive::Shuffle:
        return operands_[2].isUniform() ? shape : Shape::varying();
      case Primitive::Ballot:
        return operands_[0].isUniform() ? shape : Shape::varying();
      case Primitive::IsFirstLane:
      case Primitive::Service:
      case Primitive::Observe:
      case Primitive::ReadTileRegister:
        return Shape::varying();
      default:
        return shape;
    }
  }

  Shape ofArithmetic(const Shape& a, const Shape& b) const {
    const auto aStride = static_cast<uint64_t>(a.stride);
    const auto bStride = static_cast<uint64_t>(b.stride);
    const unsigned commonZeros = std::min(a.zeros, b.zeros);
    const std::optional<uint64_t> right = constant(1);
    switch (instruction_.getOpcode()) {
      case Instruction::Add:
        return linear(aStride + bStride, commonZeros, std::max(a.bits, b.bits) + 1);
      case Instruction::Sub:
        return linear(aStride - bStride, commonZeros, Shape::kAllBits);
      case Instruction::Mul:
        if (!right && (aStride || bStride)) return Shape::varying();
        return linear(aStride * right.value_or(0), a.zeros + b.zeros, a.bits + b.bits);
      case Instruction::Shl:
        if (!right || *right >= 64)
          return aStride || bStride ? Shape::varying() : linear(0, a.zeros, Shape::kAllBits);
        return linear(aStride << *right, a.zeros + *right, a.bits + *right);
      case Instruction::And:
        return bStride ? ofMask(b, a, std::nullopt) : ofMask(a, b, right);
      case Instruction::Or:
      case Instruction::Xor:
        return bStride ? ofBitChange(b, a) : ofBitChange(a, b);
      case Instruction::LShr:
      case Instruction::AShr:
        return ofShiftRight(a, b, right);
      default:
        return ofDivision(a, b, right);
    }
  }

  Shape ofMask(const Shape& value, const Shape& mask, std::optional<uint64_t> bits) const {
    if (mask.stride != 0) return Shape::varying();
    unsigned zeros = std::max(value.zeros, mask.zeros);
    if (mask.bits <= value.zeros) zeros = Shape::kAllBits;
    const unsigned significant = std::min(value.bits, mask.bits);
    if (value.stride == 0 || offsetIsBelow(value, mask.zeros)) return linear(0, zeros, significant);
    if (!bits) return likely(value.stride);

    const unsigned lowest = std::countr_zero(static_cast<uint64_t>(value.stride));
    const unsigned keptUpTo = lowest + std::countr_one(*bits >> lowest);
    if (offsetIsBelow(value, keptUpTo)) return linear(value.stride, zeros, significant);
    if (keptUpTo >= lowest + Log2_64(kShortestRun)) return likely(value.stride);
    return mask.zeros >= lowest + Log2_64(kShortestRun) ? likely(0) : Shape::varying();
  }

  Shape ofBitChange(const Shape& value, const Shape& change) const {
    if (change.stride != 0) return Shape::varying();
    const unsigned zeros = std::min(value.zeros, change.zeros);
    if (value.stride == 0 || offsetIsBelow(value, change.zeros)) {
      return linear(value.stride, zeros, std::max(value.bits, change.bits));
    }
    const auto* operand = dyn_cast<ConstantInt>(instruction_.getOperand(1));
    if (instruction_.getOpcode() == Instruction::Xor && operand && operand->isMinusOne()) {
      return linear(-static_cast<uint64_t>(value.stride), 0, Shape::kAllBits);
    }
    return likely(value.stride);
  }

  Shape ofShiftRight(const Shape& value, const Shape& count, std::optional<uint64_t> bits) const {
    if (!bits || *bits >= std::min(width_, 63U))
      return count.stride == 0 && value.stride != 0 ? likely(0) : general();
    const bool bringsZeros = instruction_.getOpcode() == Instruction::LShr || value.bits < width_;
    const auto lessShift = [&](unsigned before) { return before > *bits ? before - *bits : 0; };
    const unsigned significant =
        bringsZeros ? lessShift(std::min<unsigned>(value.bits, width_)) : Shape::kAllBits;
    const unsigned zeros = value.zeros == Shape::kAllBits ? value.zeros : lessShift(value.zeros);
    if (value.stride == 0 || offsetIsBelow(value, *bits)) return linear(0, zeros, significant);

    const int64_t divisor = int64_t{1} << *bits;
    if (value.stride % divisor == 0) {
      return offsetIsBelow(value, width_) || value.bits < width_
                 ? linear(value.stride / divisor, zeros, significant)
                 : likely(value.stride / divisor);
    }
    return AbsoluteValue(value.stride) <= divisor / kShortestRun ? likely(0) : Shape::varying();
  }

  Shape ofDivision(const Shape& value, const Shape& divisor, std::optional<uint64_t> by) const {
    if (divisor.stride != 0 || by == 0) return general();
    const unsigned opcode = instruction_.getOpcode();
    const bool isRemainder = opcode == Instruction::URem || opcode == Instruction::SRem;
    const bool isUnsigned = opcode == Instruction::URem || opcode == Instruction::UDiv;
    if (by && isUnsigned && (value.stride == 0 || offsetIsBelow(value, divisor.zeros))) {
      return isRemainder ? linear(value.stride, std::min(value.zeros, divisor.zeros), divisor.bits)
                         : linear(0, 0, value.bits);
    }
    if (value.stride == 0) return general();
    if (by && *by / kShortestRun < AbsoluteValue(value.stride)) return Shape::varying();
    return likely(isRemainder ? value.stride : 0);
  }

  Shape ofExtension(const Shape& narrow) const {
    const unsigned narrowWidth = widthOf(*instruction_.getOperand(0));
    const bool isPositive = narrow.bits < narrowWidth;
    const unsigned bits = isa<ZExtInst>(instruction_) || isPositive
                              ? std::min<unsigned>(narrow.bits, narrowWidth)
                              : Shape::kAllBits;
    const bool cannotWrap = narrow.stride == 0 || isPositive || offsetIsBelow(narrow, narrowWidth);
    return cannotWrap ? linear(narrow.stride, narrow.zeros, bits) : likely(narrow.stride);
  }

  // A row lies wholly on one side of a limit that is a multiple of its span.
  Shape ofComparison() const {
    const Shape fallback = general();
    if (fallback.isLinear()) return fallback;
    const bool isSwapped = operands_[1].stride != 0;
    const Shape& value = operands_[isSwapped];
    const Shape& limit = operands_[!isSwapped];
    const auto& compare = cast<ICmpInst>(instruction_);
    if (compare.isEquality() || !limit.isRowUniform()) return fallback;

    const auto predicate = isSwapped ? compare.getSwappedPredicate() : compare.getPredicate();
    const bool cutsBelowLimit = ICmpInst::isLT(predicate) || ICmpInst::isGE(predicate);
    const unsigned zeros =
        cutsBelowLimit ? limit.zeros : std::countr_one(constant(!isSwapped).value_or(0));
    return offsetIsBelow(value, zeros) ? linear(0, 0, 1) : fallback;
  }

  Shape ofSelection() const {
    const Shape& condition = operands_[0];
    Shape either = operands_[1].meet(operands_[2]);
    // A value seldom equals a given constant (a divisor is seldom 0 or -1), so take the shape of
    // the arm for inequality.
    CmpPredicate test;
    if (either.kind != Shape::Linear && condition.isUniform() &&
        match(instruction_.getOperand(0), m_ICmp(test, m_Value(), m_ConstantInt())) &&
        ICmpInst::isEquality(test) && operands_[1].stride != operands_[2].stride &&
        !operands_[test == CmpInst::ICMP_EQ ? 2 : 1].isLinear())
      return operands_[test == CmpInst::ICMP_EQ ? 2 : 1];
    if (!condition.isLinear()) return either.mixed();
    if (either.isLinear()) either.perRow |= condition.perRow;
    return either;
  }

  const Instruction& instruction_;
  GangGeometry geometry_;
  unsigned width_;
  SmallVector<Shape, 3> operands_;
};

}  // namespace

Shape Shape::meet(const Shape& other) const {
  if (kind == Unknown) return other;
  if (other.kind == Unknown) return *this;
  if (kind == Varying || other.kind == Varying) return varying();
  if (stride != other.stride) {
    // An index that is mirrored at an edge mostly runs forwards, so guess the positive stride.
    if (AbsoluteValue(stride) == AbsoluteValue(other.stride))
      return likely(std::max(stride, other.stride));
    return stride == 0 || other.stride == 0 ? likely(stride + other.stride) : varying();
  }
  if (kind == Likely || other.kind == Likely) return likely(stride);
  return {Linear, perRow || other.perRow, std::min(zeros, other.zeros), std::max(bits, other.bits),
          stride};
}

raw_ostream& operator<<(raw_ostream& stream, const Shape& shape) {
  if (shape.kind == Shape::Varying) return stream << "varying";
  if (shape.kind == Shape::Likely) return stream << "likely " << shape.stride;
  if (shape.stride == 0) {
    stream << "uniform";
  } else {
    stream << "linear " << shape.stride;
  }
  return stream << (shape.perRow ? " per row" : "");
}

Shape shapeOfConstant(const Value& constant) {
  if (isa<UndefValue>(constant)) return {};
  Shape shape = Shape::uniform();
  if (const auto* integer = dyn_cast<ConstantInt>(&constant)) {
    shape.zeros = integer->isZero() ? Shape::kAllBits : integer->getValue().countr_zero();
    shape.bits = integer->isNegative() ? Shape::kAllBits : integer->getValue().getActiveBits();
  }
  return shape;
}

Shape deriveShape(const Instruction& instruction, GangGeometry geometry,
                  function_ref<Shape(const Value*)> shapeOf) {
  return Deriver(instruction, geometry, shapeOf).derive();
}

}  // namespace hostwarp::compiler
