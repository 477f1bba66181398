// mma.sync and wmma.mma.
#include "compiler/ptx/instructions/products.h"

#include "compiler/ir/tiles.h"
#include "compiler/ptx/floats.h"

namespace hostwarp::compiler::lowering {
namespace {

using abi::Element;
using abi::TileOperation;

constexpr unsigned kShortFractionBits = 13;

struct MmaTypes {
  // WMMA with f16 factors names only the types of D and C.
  explicit MmaTypes(const Op& op)
      : d(op.type()),
        a(op.types().size() == 2 ? Type::F16 : op.type(1)),
        b(op.types().size() == 2 ? Type::F16 : op.type(2)),
        c(op.types().back()) {}

  Type d, a, b, c;
};

Element elementOf(Type type) {
  constexpr std::pair<Type, Element> kElements[] = {
      {Type::F16, Element::F16},   {Type::BF16, Element::Bf16}, {Type::TF32, Element::Tf32},
      {Type::E4M3, Element::E4m3}, {Type::E5M2, Element::E5m2}, {Type::F32, Element::F32},
      {Type::F64, Element::F64},   {Type::S8, Element::S8},     {Type::U8, Element::U8},
      {Type::S4, Element::S4},     {Type::U4, Element::U4},     {Type::B1, Element::B1},
      {Type::S32, Element::S32}};
  return std::ranges::find(kElements, type, &std::pair<Type, Element>::first)->second;
}

void chooseRule(const Op& op, TileOperation& operation) {
  const abi::TensorCores& cores = op.body.environment.device->tensorCores;
  operation.fractionBits = cores.fractionBits;
  // WMMA makes its products of tf32 from the shallower kind.
  const unsigned depth = op.is("wmma") && operation.a == Element::Tf32 ? 1 : cores.fusedDepth;
  operation.fusedDepth =
      std::min<unsigned>(operation.depth, depth << operation.has(TileOperation::kSparse));
  if (bitsOf(operation.a) != 8) return;
  if (op.is("wgmma") || cores.fp8 == abi::TensorCores::kShortSums) {
    operation.fractionBits = kShortFractionBits;
    operation.flags |= TileOperation::kShortSums;
  } else if (cores.fp8 == abi::TensorCores::kThroughHalves) {
    operation.flags |= TileOperation::kThroughHalves;
  }
}

ValueList convert(Builder& b, ArrayRef<Value*> words, Type from, Type to) {
  ValueList converted;
  for (size_t i = 0; i < words.size(); ++i) {
    if (from == to) {
      converted.push_back(words[i]);
    } else if (from == Type::F16) {
      for (Value* half : b.split(words[i], 16)) converted.push_back(widen(b, half, from));
    } else if (i % 2) {
      const auto half = [&](Value* word) {
        return narrow(b, b.CreateBitCast(word, b.getFloatTy()), to);
      };
      converted.push_back(b.join({half(words[i - 1]), half(words[i])}));
    }
  }
  return converted;
}

// For WMMA's .satfinite on floats. NaN gives 0.
Value* keepFinite(Builder& b, Value* word, Type type) {
  ValueList elements = b.split(b.bitsOf(word), bitsOf(type));
  for (Value*& element : elements) {
    Value* infinity = Builder::integerLike(element, type == Type::F16 ? 0x7c00 : 0x7f800000);
    Value* magnitude = b.CreateAnd(element, llvm::APInt::getSignedMaxValue(bitsOf(type)));
    element = b.CreateSub(element, b.resize(b.CreateICmpEQ(magnitude, infinity), bitsOf(type)));
    element = b.CreateSelect(b.CreateICmpUGT(magnitude, infinity), Builder::integerLike(element, 0),
                             element);
  }
  return b.join(elements);
}

// An f64 of A has its high word one step after its low word.
ValueList inOrderOfSteps(const ValueList& words, const TileOperation& operation) {
  if (operation.a != Element::F64) return words;
  ValueList ordered(words.size());
  for (unsigned i = 0; i < words.size(); ++i) {
    const unsigned value = i / 2;
    ordered[operation.indexInA(value % operation.rowBlocks,
                               value / operation.rowBlocks * 2 + i % 2)] = words[i];
  }
  return ordered;
}

// The sums are made in the wider of the types of C and D.
Type widerOf(const MmaTypes& types) {
  return bitsOf(types.c) > bitsOf(types.d) ? types.c : types.d;
}

}  // namespace

TileOperation describeProduct(Op& op, const MatrixShape& shape, Type a, Type b, Type sum) {
  TileOperation operation;
  operation.rowBlocks = shape.rowBlocks();
  operation.columnBlocks = shape.columnBlocks();
  operation.depth = shape.k * bitsOf(a) / 32 / kQuadLanes;
  operation.a = elementOf(a);
  operation.b = elementOf(b);
  operation.sum = elementOf(sum);
  operation.rounding = static_cast<abi::u8>(roundingOf(op));
  if (op.has("sp") || op.has("sp::ordered_metadata")) operation.flags |= TileOperation::kSparse;
  if (op.has("xor")) operation.flags |= TileOperation::kXor;
  if (op.has("satfinite") && !isFloat(sum)) operation.flags |= TileOperation::kSaturates;
  if (isFloat(sum) && sum != Type::F64) chooseRule(op, operation);
  return operation;
}

Value* readMetadata(Op& op, size_t position, TileOperation& operation) {
  const uint64_t selector = op.literal(position + 1);
  const unsigned holders = bitsOf(operation.a) >= 16 ? operation.depth / 2 : operation.depth;
  if (selector >= kQuadLanes / holders) op.fail("the sparsity selector is too large");
  operation.selector = selector;
  return op.readWord(position);
}

ValueList readRegisters(Op& op, size_t position, Type element, unsigned words) {
  const unsigned needed = element == Type::F64 ? words / 2 : words;
  const bool isFactor = position == 1 || position == 2;
  ValueList all;
  for (Value* held : op.readVector(position, registerType(element),
                                   isFactor ? registersListed(op, element, needed) : needed))
    all.append(op.b.split(op.b.bitsOf(held), 32));
  all.resize(words);
  return all;
}

void writeRegisters(Op& op, ArrayRef<Value*> words, Type element) {
  const unsigned count = element == Type::F64 ? 2 : 1;
  ValueList registers;
  for (size_t i = 0; i < words.size(); i += count)
    registers.push_back(
        op.b.CreateBitCast(op.b.join(words.slice(i, count)), op.b.typeOf(registerType(element))));
  op.writeVector(registers);
}

void lowerMatrixMultiply(Op& op) {
  Builder& b = op.b;
  const MatrixShape shape(op);
  const MmaTypes types(op);
  const Type sum = widerOf(types);
  TileOperation operation = describeProduct(op, shape, types.a, types.b, sum);

  ValueList inputs = convert(
      b, readRegisters(op, 3, types.c, shape.elementsOfC() * bitsOf(types.c) / 32), types.c, sum);
  inputs.append(inOrderOfSteps(
      readRegisters(op, 1, types.a, operation.firstOfB() - operation.firstOfA()), operation));
  inputs.append(readRegisters(op, 2, types.b, operation.metadata() - operation.firstOfB()));
  if (operation.has(TileOperation::kSparse)) inputs.push_back(readMetadata(op, 4, operation));

  ValueList results = convert(b, emitTile(b, operation, inputs), sum, types.d);
  if (op.has("satfinite") && isFloat(types.d))
    for (Value*& word : results) word = keepFinite(b, word, types.d);
  writeRegisters(op, results, types.d);
}

void lowerQuadPairMultiply(Op& op) {
  Builder& b = op.b;
  const MmaTypes types(op);
  if (types.c == Type::F32 && types.d == Type::F16) op.fail("an f32 addend needs an f32 result");
  // Each lane has as many registers as in a product of this shape.
  TileOperation operation;
  operation.kind = TileOperation::kQuadPairProduct;
  operation.rowBlocks = operation.columnBlocks = 2;
  operation.depth = 1;
  operation.sum = elementOf(types.d);
  const abi::TensorCores& cores = op.body.environment.device->tensorCores;
  if (cores.hasQuadPairs) operation.fractionBits = cores.fractionBits;
  const Modifier layoutOfA = op.oneOf({"row", "col"});
  const auto* firstLayout = llvm::find(op.modifiers(), layoutOfA.text());
  if (layoutOfA == "col") operation.flags |= TileOperation::kAAcrossK;
  if (llvm::is_contained(ArrayRef(firstLayout + 1, op.modifiers().end()), Modifier("row").text()))
    operation.flags |= TileOperation::kBAcrossK;

  ValueList inputs = readRegisters(op, 3, types.c, bitsOf(types.c) / 4);
  if (types.c != types.d) {
    // A lane has a whole row of f16, but two rows and four columns of f32.
    const ValueList rows = std::exchange(inputs, {});
    Value* lane = b.lane();
    Value* isFurther = b.CreateIsNotNull(b.CreateAnd(lane, 2));
    for (unsigned i = 0; i < 8; i += 2) {
      Value* holder = b.CreateOr(b.CreateAnd(lane, ~2U), i & 2);
      Value* nearer = shuffle(b, rows[i / 4 * 2], holder);
      Value* further = shuffle(b, rows[i / 4 * 2 + 1], holder);
      inputs.append(convert(b, b.CreateSelect(isFurther, further, nearer), types.c, types.d));
    }
  }
  for (const size_t position : {1, 2}) inputs.append(readRegisters(op, position, Type::F16, 2));
  writeRegisters(op, emitTile(b, operation, inputs), types.d);
}

}  // namespace hostwarp::compiler::lowering
