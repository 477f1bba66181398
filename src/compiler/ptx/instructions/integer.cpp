// Integer arithmetic. It all wraps, and none of it traps.
#include "compiler/ir/conventions.h"
#include "compiler/ir/division.h"
#include "compiler/ptx/op.h"

namespace hostwarp::compiler::lowering {
namespace {

namespace Intrinsic = llvm::Intrinsic;

Value* mapLanes(Op& op, llvm::function_ref<Value*(Value*, Value*)> combine) {
  const unsigned bits = bitsOf(infoOf(op.type()).lane);
  ValueList lanes = op.b.split(op.read(1), bits);
  for (auto [lane, other] : llvm::zip(lanes, op.b.split(op.read(2), bits)))
    lane = combine(lane, other);
  return op.b.join(lanes);
}

Value* wideProduct(Builder& b, Value* x, Value* y, bool isSigned) {
  const unsigned bits = 2 * Builder::widthOf(x);
  return b.CreateMul(b.resize(x, bits, isSigned), b.resize(y, bits, isSigned));
}

// The part of the product of operands 1 and 2 that the modifiers name.
Value* product(Op& op) {
  Builder& b = op.b;
  const unsigned bits = bitsOf(op.type());
  const bool isSigned = ptx::isSigned(op.type()), has24Bits = op.isOneOf({"mul24", "mad24"});
  const auto factor = [&](size_t position) {
    Value* value = op.read(position);
    return has24Bits ? b.extendedField(value, 0, 24, isSigned) : value;
  };
  Value *x = factor(1), *y = factor(2);
  if (op.has("lo")) return b.CreateMul(x, y);
  if (bits == 64) return b.call("__ptx_mul_hi_64", x->getType(), {x, y, b.getInt1(isSigned)});
  Value* wide = wideProduct(b, x, y, isSigned);
  return op.has("wide") ? wide : b.bitField(wide, has24Bits ? 16 : bits, bits);
}

}  // namespace

void lowerIntegerAdd(Op& op) {
  Builder& b = op.b;
  if (op.is("add") && op.type() == Type::U64 && op.operand(1).name == "%SPL") {
    // This is how nvcc names each of the arrays that it packs into one local variable.
    auto* start = b.Insert(llvm::BinaryOperator::CreateAdd(op.read(1), op.read(2)));
    start->setMetadata(kArrayStartMark, llvm::MDNode::get(b.getContext(), {}));
    return op.write(start);
  }
  op.write(mapLanes(op, [&](Value* x, Value* y) {
    if (op.has("sat"))
      return b.CreateBinaryIntrinsic(op.is("add") ? Intrinsic::sadd_sat : Intrinsic::ssub_sat, x,
                                     y);
    return op.is("add") ? b.CreateAdd(x, y) : b.CreateSub(x, y);
  }));
}

void lowerIntegerMultiply(Op& op) {
  Value* result = product(op);
  if (op.isOneOf({"mul", "mul24"})) return op.write(result);
  const unsigned bits = Builder::widthOf(result);
  Value* addend = op.read(3, bits == 64 ? Type::B64 : bits == 32 ? Type::B32 : Type::B16);
  op.write(op.has("sat") ? op.b.CreateBinaryIntrinsic(Intrinsic::sadd_sat, result, addend)
                         : op.b.CreateAdd(result, addend));
}

// Dividing by zero gives all ones.
void lowerIntegerDivide(Op& op) {
  using llvm::Instruction;
  const auto opcode = isSigned(op.type()) ? (op.is("rem") ? Instruction::SRem : Instruction::SDiv)
                                          : (op.is("rem") ? Instruction::URem : Instruction::UDiv);
  Value* dividend = op.read(1);
  op.write(divideSafely(op.b, opcode, dividend, op.read(2), Builder::integerLike(dividend, -1)));
}

void lowerIntegerSign(Op& op) {
  Value* x = op.read(1);
  op.write(op.is("neg") ? op.b.CreateNeg(x)
                        : op.b.CreateBinaryIntrinsic(Intrinsic::abs, x, op.b.getFalse()));
}

void lowerIntegerExtreme(Op& op) {
  Builder& b = op.b;
  const bool isSigned = ptx::isSigned(op.type());
  op.write(mapLanes(op, [&](Value* x, Value* y) {
    Value* result = op.is("min") ? b.minimum(x, y, isSigned) : b.maximum(x, y, isSigned);
    return op.has("relu") ? b.maximum(result, Builder::integerLike(x, 0), true) : result;
  }));
}

void lowerAbsoluteDifference(Op& op) {
  Builder& b = op.b;
  const bool isSigned = ptx::isSigned(op.type());
  Value *x = op.read(1), *y = op.read(2);
  Value *larger = b.maximum(x, y, isSigned), *smaller = b.minimum(x, y, isSigned);
  op.write(b.CreateAdd(b.CreateSub(larger, smaller), op.read(3)));
}

void lowerDotProduct(Op& op) {
  Builder& b = op.b;
  const unsigned count = op.is("dp4a") ? 4 : 2, firstByte = op.has("hi") ? 2 : 0;
  Value *x = op.readWord(1), *y = op.readWord(2), *sum = op.readWord(3);
  for (unsigned i = 0; i < count; ++i) {
    Value* left = b.extendedField(x, i * 32 / count, 32 / count, isSigned(op.type(0)));
    Value* right = b.extendedField(y, (firstByte + i) * 8, 8, isSigned(op.type(1)));
    sum = b.CreateAdd(sum, b.CreateMul(left, right));
  }
  op.write(sum);
}

// Subtraction is x + ~y + 1, so after it a set flag means that there was no borrow.
void lowerWithCarry(Op& op) {
  Builder& b = op.b;
  const bool multiplies = op.isOneOf({"mad", "madc"}), subtracts = op.isOneOf({"sub", "subc"});
  Value* x = multiplies ? product(op) : op.read(1);
  Value* y = op.read(multiplies ? 3 : 2);
  Value* result = nullptr;
  Value* carry = nullptr;
  if (op.is("sub")) {
    result = b.CreateSub(x, y);
    carry = b.CreateICmpUGE(x, y);
  } else {
    result = b.CreateAdd(x, subtracts ? b.CreateNot(y) : y);
    carry = b.CreateICmpULT(result, x);
  }
  Register& flag = op.body.carryFlag();
  if (op.isOneOf({"addc", "subc", "madc"})) {
    Value* partial = result;
    Value* carryIn = op.body.registers.read(flag, b.getInt1Ty());
    result = b.CreateAdd(partial, b.CreateZExt(carryIn, partial->getType()));
    carry = b.CreateOr(carry, b.CreateICmpULT(result, partial));
  }
  op.write(result);
  if (op.has("cc")) op.write(flag, carry);
}

}  // namespace hostwarp::compiler::lowering
