// Logic, shifts and bit fields.
#include "compiler/ptx/op.h"

namespace hostwarp::compiler::lowering {
namespace {

namespace Intrinsic = llvm::Intrinsic;
using llvm::Instruction;

// `count` has 32 bits. A count of the width or more shifts everything out.
Value* shift(Builder& b, Instruction::BinaryOps kind, Value* value, Value* count) {
  const unsigned bits = Builder::widthOf(value);
  Value* largest = b.getInt32(bits - 1);
  if (kind == Instruction::AShr)
    return b.CreateAShr(value, b.resize(b.minimum(count, largest, false), bits));
  Value* shifted = b.CreateBinOp(kind, value, b.resize(b.CreateAnd(count, largest), bits));
  return b.CreateSelect(b.CreateICmpULE(count, largest), shifted, Builder::integerLike(value, 0));
}

Value* lowMask(Builder& b, const Value* model, Value* length) {
  return b.CreateNot(shift(b, Instruction::Shl, Builder::integerLike(model, -1), length));
}

Value* extractField(Builder& b, Value* value, Value* position, Value* length, bool isSigned) {
  if (!isSigned)
    return b.CreateAnd(shift(b, Instruction::LShr, value, position), lowMask(b, value, length));
  // A field that passes the top ends there.
  Value* width = b.getInt32(Builder::widthOf(value));
  Value* above = b.CreateSub(width, b.minimum(b.CreateAdd(position, length), width, false));
  Value* atTop = shift(b, Instruction::Shl, value, above);
  Value* field = shift(b, Instruction::AShr, atTop, b.CreateAdd(above, position));
  return b.CreateSelect(b.CreateIsNull(length), Builder::integerLike(value, 0), field);
}

// A position or a length. The GPU wraps it for 32-bit fields only.
Value* readByte(Op& op, size_t position) {
  Value *value = op.readWord(position), *largest = op.b.getInt32(0xff);
  return bitsOf(op.type()) == 32 ? op.b.CreateAnd(value, largest)
                                 : op.b.minimum(value, largest, false);
}

Value* readCount(Op& op, size_t position) {
  Value* count = op.readWord(position);
  return op.has("wrap") ? op.b.CreateAnd(count, 31) : op.b.minimum(count, op.b.getInt32(32), false);
}

Value* leadingZeros(Builder& b, Value* value) {
  return b.resize(b.CreateBinaryIntrinsic(Intrinsic::ctlz, value, b.getFalse()), 32);
}

// The first input selects the upper or lower half of the table.
Value* evaluate(Builder& b, unsigned table, ArrayRef<Value*> inputs) {
  const unsigned half = 1U << inputs.size() >> 1;
  if (half == 0) return b.getInt32(table & 1 ? ~0U : 0);
  const unsigned ifClear = table & ((1U << half) - 1), ifSet = table >> half & ((1U << half) - 1);
  Value* change = b.CreateAnd(inputs[0], evaluate(b, ifClear ^ ifSet, inputs.drop_front()));
  return b.CreateXor(change, evaluate(b, ifClear, inputs.drop_front()));
}

// Each special mode of prmt picks one of four ordinary selectors.
uint64_t selectorsOf(Modifier mode) {
  if (mode == "f4e") return 0x6543'5432'4321'3210;
  if (mode == "b4e") return 0x0123'7012'6701'5670;
  if (mode == "rc8") return 0x3333'2222'1111'0000;
  if (mode == "ecl") return 0x3333'3222'3211'3210;
  if (mode == "ecr") return 0x3210'2210'1110'0000;
  return 0x3232'1010'3232'1010;
}

}  // namespace

void lowerLogic(Op& op) {
  Value *x = op.read(1), *y = op.read(2);
  op.write(op.is("and")  ? op.b.CreateAnd(x, y)
           : op.is("or") ? op.b.CreateOr(x, y)
                         : op.b.CreateXor(x, y));
}

void lowerNot(Op& op) {
  Value* x = op.read(1);
  op.write(op.is("not") ? op.b.CreateNot(x) : op.b.CreateZExt(op.b.CreateIsNull(x), x->getType()));
}

void lowerTruthTable(Op& op) {
  Builder& b = op.b;
  Value* result = evaluate(b, op.literal(4), {op.read(1), op.read(2), op.read(3)});
  if (op.oneOf({"and", "or"}).empty()) return op.write(result);
  Value *isSet = b.CreateIsNotNull(result), *other = op.read(5, Type::Pred);
  op.writePair(result, op.has("and") ? b.CreateAnd(isSet, other) : b.CreateOr(isSet, other));
}

void lowerShift(Op& op) {
  const auto right = isSigned(op.type()) ? Instruction::AShr : Instruction::LShr;
  Value* value = op.read(1);
  op.write(shift(op.b, op.is("shl") ? Instruction::Shl : right, value, op.readWord(2)));
}

void lowerFunnelShift(Op& op) {
  Builder& b = op.b;
  Value *low = op.read(1), *high = op.read(2), *count = op.readWord(3);
  const bool isLeft = op.has("l");
  Value* result = b.CreateIntrinsic(isLeft ? Intrinsic::fshl : Intrinsic::fshr, low->getType(),
                                    {high, low, count});
  if (op.has("clamp"))
    result = b.CreateSelect(b.CreateICmpULT(count, b.getInt32(32)), result, isLeft ? low : high);
  op.write(result);
}

void lowerBitCount(Op& op) {
  Value* x = op.read(1);
  op.write(op.is("clz") ? leadingZeros(op.b, x)
                        : op.b.resize(op.b.CreateUnaryIntrinsic(Intrinsic::ctpop, x), 32));
}

void lowerBitReverse(Op& op) {
  op.write(op.b.CreateUnaryIntrinsic(Intrinsic::bitreverse, op.read(1)));
}

void lowerFindTopBit(Op& op) {
  Builder& b = op.b;
  const unsigned top = bitsOf(op.type()) - 1;
  Value* x = op.read(1);
  if (isSigned(op.type())) x = b.CreateXor(x, b.CreateAShr(x, top));
  Value* zeros = leadingZeros(b, x);
  op.write(op.has("shiftamt") ? b.CreateSelect(b.CreateIsNull(x), b.getInt32(~0U), zeros)
                              : b.CreateSub(b.getInt32(top), zeros));
}

void lowerFindNthBit(Op& op) {
  op.write(op.b.call("__ptx_fns", op.b.getInt32Ty(), {op.read(1), op.read(2), op.read(3)}));
}

void lowerExtractField(Op& op) {
  Value *value = op.read(1), *position = readByte(op, 2), *length = readByte(op, 3);
  op.write(extractField(op.b, value, position, length, isSigned(op.type())));
}

void lowerInsertField(Op& op) {
  Builder& b = op.b;
  Value *field = op.read(1), *target = op.read(2);
  Value *position = readByte(op, 3), *length = readByte(op, 4);
  Value* mask = shift(b, Instruction::Shl, lowMask(b, field, length), position);
  Value* inserted = b.CreateAnd(shift(b, Instruction::Shl, field, position), mask);
  op.write(b.CreateOr(inserted, b.CreateAnd(target, b.CreateNot(mask))));
}

void lowerFieldMask(Op& op) {
  Value *position = readCount(op, 1), *length = readCount(op, 2);
  op.write(shift(op.b, Instruction::Shl, lowMask(op.b, length, length), position));
}

void lowerExtendField(Op& op) {
  Value* value = op.read(1);
  op.write(extractField(op.b, value, op.b.getInt32(0), readCount(op, 2), isSigned(op.type())));
}

void lowerPermute(Op& op) {
  Builder& b = op.b;
  Value *low = op.read(1), *high = op.read(2), *selector = op.read(3);
  const auto isSet = [&](Value* value, unsigned bit) {
    return b.CreateIsNotNull(b.CreateAnd(value, 1U << bit));
  };
  if (op.modifiers().size() > 1) {
    Value* selectors = b.getInt64(selectorsOf(op.oneOf({"f4e", "b4e", "rc8", "ecl", "ecr"})));
    Value* pair =
        b.CreateSelect(isSet(selector, 1), b.bitField(selectors, 32, 32), b.resize(selectors, 32));
    selector = b.CreateLShr(pair, b.CreateShl(b.CreateAnd(selector, 1), 4));
  }
  Value* result = b.getInt32(0);
  for (unsigned i = 0; i < 4; ++i) {
    Value* nibble = b.CreateLShr(selector, 4 * i);
    Value* word = b.CreateSelect(isSet(nibble, 2), high, low);
    Value* atTop = b.CreateShl(word, b.CreateShl(b.CreateAnd(b.CreateNot(nibble), 3), 3));
    Value* distance = b.CreateSelect(isSet(nibble, 3), b.getInt32(31), b.getInt32(24 - 8 * i));
    result = b.CreateOr(result, b.CreateAnd(b.CreateAShr(atTop, distance), 0xffU << 8 * i));
  }
  op.write(result);
}

}  // namespace hostwarp::compiler::lowering
