// mma.sync and wmma.mma. Each lane fetches what its own sums need with shuffles whose sources
// depend on the lane alone, so a warp does it all with permutes and vector arithmetic.
#include "compiler/ptx/instructions/floats.h"
#include "compiler/ptx/instructions/fragments.h"

namespace hostwarp::compiler::lowering {
namespace {

namespace Intrinsic = llvm::Intrinsic;

struct Types {
  // WMMA with f16 factors names only the types of D and C.
  explicit Types(const Op& op)
      : d(op.type()),
        a(op.types().size() == 2 ? Type::F16 : op.type(1)),
        b(op.types().size() == 2 ? Type::F16 : op.type(2)),
        c(op.types().back()) {}

  Type d, a, b, c;
};

// Single bits are multiplied a whole register at a time.
unsigned factorsPerRegister(Type type) {
  return type == Type::B1 ? 1 : Shape::elementsPerRegister(type);
}

// The factor with a given number, of those that the lane holds in these registers.
Value* pickFactor(Builder& b, ArrayRef<Value*> registers, Type type, Value* number) {
  const unsigned count = factorsPerRegister(type), bits = bitsOf(type);
  Value* step = b.CreateLShr(number, llvm::Log2_32(count));
  Value* held = registers[0];
  for (size_t i = 1; i < registers.size(); ++i)
    held = b.CreateSelect(b.CreateICmpEQ(step, b.getInt32(i)), registers[i], held);
  if (count == 1) return type == Type::B1 ? held : widen(b, held, type);
  held = b.CreateLShr(held, b.CreateMul(b.CreateAnd(number, count - 1), b.getInt32(bits)));
  return isFloat(type) ? widen(b, b.resize(held, bits), type)
                       : b.extendedField(held, 0, bits, isSigned(type));
}

Values readHeld(Op& op, size_t position, Type type, unsigned registers) {
  Values held = op.readVector(position, registerType(type), registersListed(op, type, registers));
  held.resize(registers);
  return held;
}

// A sparse A lists two of every four units of a row, and the metadata has their places, in a
// nibble for each four. This fills in the zeros.
Values readSparse(Op& op, const Shape& shape, Type type) {
  Builder& b = op.b;
  const unsigned depth = shape.depth(type), unitBits = bitsOf(type) >= 16 ? 16 : 8;
  const Values listed = readHeld(op, 1, type, shape.rowBlocks() * depth / 2);
  Value *metadata = op.readWord(4), *lane = b.lane();
  const unsigned firstHolder = op.literal(5) * depth * 8 / unitBits;
  if (firstHolder >= kQuadLanes) op.fail("the sparsity selector is too large");
  Value *quad = b.CreateAnd(lane, ~(kQuadLanes - 1)), *half = b.CreateAnd(lane, 1);

  Values dense(shape.rowBlocks() * depth);
  for (unsigned step = 0; step < depth; ++step)
    for (unsigned row = 0; row < shape.rowBlocks(); ++row) {
      // One listed register covers two dense ones, of neighbouring lanes.
      Value* place = b.CreateOr(b.extendedField(lane, 1, 1, false), step % 2 * 2);
      Value* units = shuffle(b, listed[shape.registerOfA(row, step / 2)], b.CreateOr(quad, place));
      Value* nibble = b.CreateOr(place, 4 * row);
      unsigned holder = firstHolder + step / 2;
      if (unitBits == 8) {
        units = b.CreateLShr(units, b.CreateShl(half, 4));
        nibble = b.CreateOr(b.CreateShl(place, 1), half);
        holder += step / 2 + row;
      }
      Value* places = shuffle(b, metadata, b.CreateOr(quad, holder));
      places = b.CreateLShr(places, b.CreateShl(nibble, 2));

      Value* result = b.getInt32(0);
      for (unsigned i = 0; i < 2; ++i) {
        Value* index = b.extendedField(places, 2 * i, 2, false);
        Value* position = b.CreateAnd(b.CreateMul(index, b.getInt32(unitBits)), 31);
        Value* unit = b.CreateShl(b.extendedField(units, i * unitBits, unitBits, false), position);
        if (unitBits == 16)
          unit = b.CreateSelect(b.CreateICmpEQ(b.CreateLShr(index, 1), half), unit, b.getInt32(0));
        result = b.CreateOr(result, unit);
      }
      dense[shape.registerOfA(row, step)] = result;
    }
  return dense;
}

Value* accumulate(Op& op, Value* sum, Value* x, Value* y) {
  Builder& b = op.b;
  if (x->getType()->isFloatingPointTy()) return multiplyAdd(b, x, y, sum, roundingOf(op));
  if (!op.has("popc")) return b.CreateAdd(sum, b.CreateMul(x, y));
  Value* combined = op.has("and") ? b.CreateAnd(x, y) : b.CreateXor(x, y);
  return b.CreateAdd(sum, b.CreateUnaryIntrinsic(Intrinsic::ctpop, combined));
}

Value* finishFloat(Op& op, Value* sum, Type type) {
  Builder& b = op.b;
  if (op.has("satfinite")) {  // NaN gives 0.
    Value* largest = Builder::floatLike(sum, type == Type::F16 ? 65504 : 0x1.fffffep127);
    Value* limited =
        floatExtreme(b, false, floatExtreme(b, true, sum, largest), b.CreateFNeg(largest));
    sum = b.CreateSelect(b.CreateFCmpUNO(sum, sum), Builder::floatLike(sum, 0), limited);
  }
  return narrow(b, sum, type);
}

// The element that another lane has at an index, which may differ from lane to lane.
Value* fetch(Builder& b, ArrayRef<Value*> elements, Value* lane, Value* index) {
  if (const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(index))
    return shuffle(b, elements[constant->getZExtValue()], lane);
  Value* result = shuffle(b, elements[0], lane);
  for (size_t i = 1; i < elements.size(); ++i) {
    Value* candidate = shuffle(b, elements[i], lane);
    result = b.CreateSelect(b.CreateICmpEQ(index, b.getInt32(i)), candidate, result);
  }
  return result;
}

Values readWidened(Op& op, size_t position, Type type, unsigned count) {
  Values elements = readElements(op, position, type, count);
  for (Value*& element : elements) element = widen(op.b, element, type);
  return elements;
}

}  // namespace

void lowerMatrixMultiply(Op& op) {
  Builder& b = op.b;
  const Shape shape(op);
  const Types types(op);
  const unsigned depth = shape.depth(types.a);
  const bool isSparse = op.has("sp") || op.has("sp::ordered_metadata");
  const Values left = isSparse ? readSparse(op, shape, types.a)
                               : readHeld(op, 1, types.a, shape.rowBlocks() * depth);
  const Values right = readHeld(op, 2, types.b, shape.columnBlocks() * depth);
  const Values addends = readWidened(op, 3, types.c, shape.elementsOfC());
  const bool saturatesInteger = op.has("satfinite") && !isFloat(types.d);
  Values sums = saturatesInteger ? Values(addends.size(), b.getInt32(0)) : addends;

  // A lane's rows of A are in its own quad. Its two columns of B are in quads 2t and 2t + 1,
  // where t is its place in its quad.
  Value* lane = b.lane();
  Value* ownQuad = b.CreateAnd(lane, ~(kQuadLanes - 1));
  Value* columnQuad = b.CreateShl(b.CreateAnd(lane, kQuadLanes - 1), 3);
  // Each round takes one factor from each lane of a quad. A loop keeps the code short, and in this
  // one the shuffles are the same in every round.
  op.body.fold(sums, depth * factorsPerRegister(types.a), [&](Value* number) {
    Values ownLeft, ownRight;
    for (unsigned row = 0; row < shape.rowBlocks(); ++row) {
      Values registers;
      for (unsigned step = 0; step < depth; ++step)
        registers.push_back(left[shape.registerOfA(row, step)]);
      ownLeft.push_back(pickFactor(b, registers, types.a, number));
    }
    for (unsigned column = 0; column < shape.columnBlocks(); ++column)
      ownRight.push_back(pickFactor(
          b, ArrayRef(right).slice(shape.registerOfB(column, 0, types.b), depth), types.b, number));

    for (unsigned holder = 0; holder < kQuadLanes; ++holder) {
      Values xs;
      for (Value* own : ownLeft) xs.push_back(shuffle(b, own, b.CreateOr(ownQuad, holder)));
      for (unsigned column = 0; column < 2 * shape.columnBlocks(); ++column) {
        Value* y = shuffle(b, ownRight[column / 2],
                           b.CreateOr(columnQuad, column % 2 * kQuadLanes + holder));
        for (const auto [row, x] : llvm::enumerate(xs)) {
          Value*& sum = sums[shape.elementOfC(row, column / 2) + column % 2];
          sum = accumulate(op, sum, x, y);
        }
      }
    }
  });

  for (auto [sum, addend] : llvm::zip(sums, addends)) {
    if (saturatesInteger) sum = b.CreateBinaryIntrinsic(Intrinsic::sadd_sat, sum, addend);
    if (isFloat(types.d)) sum = finishFloat(op, sum, types.d);
  }
  writeElements(op, sums, types.d);
}

// m8n8k4 with f16 is four products, each among a quad of the lower half of the warp and the same
// quad of the upper half.
void lowerQuadPairMultiply(Op& op) {
  Builder& b = op.b;
  const Types types(op);
  const Values left = readWidened(op, 1, Type::F16, 4), right = readWidened(op, 2, Type::F16, 4);
  const Values addends = readWidened(op, 3, types.c, 8);
  const auto* firstLayout = llvm::find(op.modifiers(), op.oneOf({"row", "col"}));
  const bool isLeftAlongK = *firstLayout == "row";
  const bool isRightAlongK =
      llvm::is_contained(ArrayRef(firstLayout + 1, op.modifiers().end()), "col");

  Value* lane = b.lane();
  Value *quad = b.CreateAnd(lane, 12), *upperHalf = b.CreateLShr(b.CreateAnd(lane, 16), 2);
  // Of the eight lanes of this product, the one at `place` in the quad that has `line`.
  const auto holder = [&](Value* line, Value* place) {
    return b.CreateOr(b.CreateOr(quad, b.CreateShl(b.CreateAnd(line, 4), 2)),
                      b.CreateAnd(place, 3));
  };
  // `line` is a row of A or a column of B.
  const auto factor = [&](const Values& elements, bool isAlongK, Value* line, unsigned k) {
    return isAlongK ? fetch(b, elements, holder(line, line), b.getInt32(k))
                    : fetch(b, elements, holder(line, b.getInt32(k)), b.CreateAnd(line, 3));
  };

  if (types.c == Type::F32 && types.d == Type::F16) op.fail("an f32 addend needs an f32 result");
  const bool isWide = types.d == Type::F32;
  Values sums;
  for (unsigned i = 0; i < 8; ++i) {
    Value* row = isWide ? b.CreateOr(b.CreateAnd(lane, 1), i & 2) : b.CreateAnd(lane, 3);
    row = b.CreateOr(row, upperHalf);
    Value* column = isWide ? b.CreateOr(b.CreateAnd(lane, 2), i & 5) : b.getInt32(i);
    Value* sum = types.c == types.d ? addends[i] : fetch(b, addends, holder(row, row), column);
    for (unsigned k = 0; k < 4; ++k) {
      Value* x = factor(left, isLeftAlongK, row, k);
      sum = accumulate(op, sum, x, factor(right, isRightAlongK, column, k));
    }
    sums.push_back(narrow(b, sum, types.d));
  }
  writeElements(op, sums, types.d);
}

}  // namespace hostwarp::compiler::lowering
