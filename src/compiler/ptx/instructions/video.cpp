// The video instructions: arithmetic on bytes and half-words that selectors pick out of registers.
// sm_90 emulates the scalar ones, and there we follow it where it departs from the specification.
#include "compiler/ptx/instructions/comparisons.h"

namespace hostwarp::compiler::lowering {
namespace {

struct BitField {
  unsigned position = 0, bits = 32;
};

// .b0 to .b3, .h0, .h1, or nothing for the whole word.
BitField fieldOf(Op& op, size_t position) {
  const std::string_view selector = op.operand(position).suffix;
  if (selector.empty()) return {};
  const unsigned bits = selector[1] == 'b' ? 8 : 16, index = selector.back() - '0';
  if (selector.size() != 3 || (selector[1] != 'b' && selector[1] != 'h') || index >= 32 / bits)
    op.fail(llvm::Twine("'") + selector + "' is not a selector");
  return {index * bits, bits};
}

// The lane numbers in a selector such as .b3210, lowest lane first.
llvm::SmallVector<unsigned, 4> lanesNamed(Op& op, std::string_view selector, unsigned limit) {
  llvm::SmallVector<unsigned, 4> lanes;
  for (const char digit : llvm::reverse(selector.substr(2))) lanes.push_back(digit - '0');
  if (lanes.empty() || llvm::any_of(lanes, [&](unsigned lane) { return lane >= limit; }))
    op.fail(llvm::Twine("'") + selector + "' is not a selector");
  return lanes;
}

// vset has no destination type, so the types of the sources are always the last two.
bool isSourceSigned(const Op& op, size_t position) {
  return isSigned(op.type(op.types().size() - 3 + position));
}

Value* readSource(Op& op, size_t position, unsigned bits) {
  const BitField field = fieldOf(op, position);
  const bool isSigned = isSourceSigned(op, position);
  Value* word = op.readIgnoringDecoration(position);
  return op.b.resize(op.b.extendedField(word, field.position, field.bits, isSigned), bits,
                     isSigned);
}

void writeResult(Op& op, Value* result) {
  Operand target = op.operand(0);
  target.suffix = {};
  op.write(target, op.b.resize(result, 32));
}

// On signed values that are wide enough not to overflow.
Value* compute(Op& op, Value* x, Value* y) {
  Builder& b = op.b;
  // Also matches the forms for two and four lanes, such as vadd2.
  const auto is = [&](ptx::Opcode name) { return op.opcode().starts_with(name.text()); };
  if (is("vadd")) return b.CreateAdd(x, y);
  if (is("vsub")) return b.CreateSub(x, y);
  if (is("vmin")) return b.minimum(x, y, true);
  if (is("vmax")) return b.maximum(x, y, true);
  if (is("vset")) return b.CreateZExt(compare(op, x, y, true), x->getType());
  if (is("vabsdiff"))
    return b.CreateBinaryIntrinsic(llvm::Intrinsic::abs, b.CreateSub(x, y), b.getFalse());
  if (op.isOneOf({"vavrg2", "vavrg4"})) {  // Ties go away from zero.
    Value* sum = b.CreateAdd(x, y);
    return b.CreateAShr(b.CreateAdd(sum, b.CreateZExt(b.CreateIsNotNeg(sum), sum->getType())), 1);
  }
  Value* count =
      op.has("wrap") ? b.CreateAnd(y, 31) : b.minimum(y, Builder::integerLike(y, 32), false);
  return is("vshl") ? b.CreateShl(x, count) : b.CreateAShr(x, count);
}

bool isShift(const Op& op) { return op.is("vshl") || op.is("vshr"); }

Value* saturateScalar(Op& op, Value* value, BitField target) {
  Builder& b = op.b;
  const bool isSigned = ptx::isSigned(op.type());
  if (isShift(op)) return b.saturate(b.extendedField(value, 0, 34, true), true, 32, isSigned);
  // For a field, a negative result counts as too large. For an unsigned word, a large one wraps.
  if (target.bits < 32) return b.saturate(value, false, target.bits, isSigned);
  if (isSigned) return b.saturate(value, true, 32, true);
  return b.maximum(value, b.getInt64(0), true);
}

Value* merge(Builder& b, Value* word, Value* value, BitField field) {
  const llvm::APInt mask = llvm::APInt::getBitsSet(32, field.position, field.position + field.bits);
  Value* placed = b.CreateAnd(b.CreateShl(b.resize(value, 32), field.position), mask);
  return b.CreateOr(placed, b.CreateAnd(word, ~mask));
}

}  // namespace

void lowerVideo(Op& op) {
  Builder& b = op.b;
  const BitField target = fieldOf(op, 0);
  const bool isSigned = ptx::isSigned(op.type());
  Value* x = readSource(op, 1, 64);
  Value* result = compute(op, x, readSource(op, 2, 64));
  if (op.has("sat")) result = saturateScalar(op, result, target);

  if (const Modifier second = op.oneOf({"add", "min", "max"}); !second.empty()) {
    if (op.is("vadd") || op.is("vsub") || (isShift(op) && op.has("sat")))
      result = b.extendedField(result, 0, 32, true);
    Value* other = b.resize(op.readWord(3), 64, isSigned);
    result = second == "add"   ? b.CreateAdd(result, other)
             : second == "min" ? b.minimum(result, other, isSigned)
                               : b.maximum(result, other, isSigned);
  } else if (target.bits < 32) {
    // The upper half is merged from the upper half of the result.
    if (target.bits == 16) result = b.CreateLShr(result, target.position);
    result = merge(b, op.readWord(3), result, target);
  }
  writeResult(op, result);
}

void lowerVideoMultiplyAdd(Op& op) {
  Builder& b = op.b;
  const bool negatesProduct = op.operand(1).isNegated != op.operand(2).isNegated;
  const bool negatesAddend = op.operand(3).isNegated;
  const bool isSigned =
      isSourceSigned(op, 1) || isSourceSigned(op, 2) || negatesProduct || negatesAddend;

  // Whole words count as signed, whatever their type.
  Value* x = b.resize(readSource(op, 1, 32), 64, true);
  Value* product = b.CreateMul(x, b.resize(readSource(op, 2, 32), 64, true));
  Value* addend = b.resize(op.readIgnoringDecoration(3), 64, true);
  if (negatesProduct) product = b.CreateNeg(product);
  Value* result = negatesAddend ? b.CreateSub(product, addend) : b.CreateAdd(product, addend);
  if (op.has("po")) result = b.CreateAdd(result, Builder::integerLike(result, 1));
  const unsigned scale = op.has("shr7") ? 7 : op.has("shr15") ? 15 : 0;
  result = isSigned ? b.CreateAShr(result, scale) : b.CreateLShr(result, scale);
  writeResult(op, op.has("sat") ? b.saturate(result, true, 32, isSigned) : result);
}

void lowerPackedVideo(Op& op) {
  Builder& b = op.b;
  const unsigned count = op.opcode().back() - '0', bits = 32 / count;
  // Selectors number the lanes of both sources in one row.
  Value* words[] = {op.readIgnoringDecoration(1), op.readIgnoringDecoration(2)};
  const auto laneOf = [&](size_t position, unsigned lane) {
    unsigned index = (position - 1) * count + lane;
    if (const std::string_view selector = op.operand(position).suffix; !selector.empty()) {
      const auto lanes = lanesNamed(op, selector, 2 * count);
      if (lanes.size() != count) op.fail("a selector must name every lane");
      index = lanes[lane];
    }
    return b.extendedField(words[index / count], index % count * bits, bits,
                           isSourceSigned(op, position));
  };

  const std::string_view mask = op.operand(0).suffix;
  Value* result = op.readWord(3);
  for (unsigned lane = 0; lane < count; ++lane) {
    if (!mask.empty() && !llvm::is_contained(lanesNamed(op, mask, count), lane)) continue;
    Value* x = laneOf(1, lane);
    Value* value = compute(op, x, laneOf(2, lane));
    if (op.has("sat")) value = b.saturate(value, true, bits, isSigned(op.type()));
    result =
        op.has("add") ? b.CreateAdd(result, value) : merge(b, result, value, {lane * bits, bits});
  }
  writeResult(op, result);
}

}  // namespace hostwarp::compiler::lowering
