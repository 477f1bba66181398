#include "compiler/analysis/address.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Constants.h>

namespace hostwarp::compiler {
namespace {

using namespace llvm;

// With more unused elements than this between lanes, a gather is quicker.
constexpr uint64_t kLongestDenseStep = 4;
constexpr unsigned kLargestIndexing = 200;  // In instructions.

int64_t multiply(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) * static_cast<uint64_t>(b));
}

// Moves addends that satisfy `isEasy` from the root to the terms, and constant factors to the
// scale.
template <class IsEasy>
void peel(AddressPattern& pattern, IsEasy isEasy) {
  while (auto* operation = dyn_cast<BinaryOperator>(pattern.root)) {
    Value* left = operation->getOperand(0);
    Value* right = operation->getOperand(1);
    const auto* factor = dyn_cast<ConstantInt>(right);
    const unsigned opcode = operation->getOpcode();
    const int64_t rightScale = multiply(pattern.scale, opcode == Instruction::Sub ? -1 : 1);
    const bool isSum = opcode == Instruction::Add || opcode == Instruction::Sub;
    if (isSum && isEasy(right)) {
      pattern.terms.push_back({right, rightScale});
      pattern.root = left;
    } else if (isSum && isEasy(left)) {
      pattern.terms.push_back({left, pattern.scale});
      pattern.root = right;
      pattern.scale = rightScale;
    } else if (opcode == Instruction::Mul && factor) {
      pattern.scale = multiply(pattern.scale, factor->getSExtValue());
      pattern.root = left;
    } else if (opcode == Instruction::Shl && factor && factor->getZExtValue() < 32) {
      pattern.scale = multiply(pattern.scale, int64_t{1} << factor->getZExtValue());
      pattern.root = left;
    } else {
      break;
    }
  }
}

bool isDense(const Access& access, int64_t stride) {
  const DataLayout& layout = access.instruction->getDataLayout();
  const uint64_t bits = layout.getTypeSizeInBits(access.componentType());
  if (bits < 8 || bits > 64 || !isPowerOf2_64(bits)) return false;
  // An atomic or volatile access must not be torn between its components.
  if (access.isUpdate() || (access.isOrdered() && access.components() > 1)) return false;
  const uint64_t distance = AbsoluteValue(stride);
  const uint64_t step = distance / (bits / 8);
  return distance % (bits / 8) == 0 && step >= access.components() &&
         step <= std::max<uint64_t>(kLongestDenseStep, access.components());
}

// Whether the index was put together from the parts of a flat index, as in code for tensors of any
// layout. Their strides are unknown, but neighbouring threads then mostly get neighbouring
// elements.
bool isRejoinedIndex(Value* index, const Divergence& divergence) {
  SmallSetVector<Instruction*, 16> sources;
  sources.insert(cast<Instruction>(index));
  bool isSplit = false;
  for (size_t next = 0; next < sources.size(); ++next) {
    Instruction* source = sources[next];
    if (next == kLargestIndexing || source->mayReadFromMemory() ||
        !source->getType()->isIntegerTy())
      return false;
    isSplit |= source->isIntDivRem() && !isa<Constant>(source->getOperand(1));
    for (Value* operand : source->operands()) {
      if (!divergence.shapeOf(operand).isLinear()) sources.insert(cast<Instruction>(operand));
    }
  }
  return isSplit;
}

}  // namespace

AddressPattern classifyAddress(const Access& access, const Divergence& divergence) {
  AddressPattern pattern;
  pattern.root = access.address();
  const Shape shape = divergence.shapeOf(pattern.root);
  const auto shapeOf = [&](Value* value) { return divergence.shapeOf(value); };
  pattern.stride = shape.stride;

  if (shape.isUniform()) {
    pattern.kind = AddressPattern::Uniform;
  } else if (shape.isRowUniform() && isa<LoadInst>(access.instruction)) {
    pattern.kind = AddressPattern::PerRow;
    peel(pattern, [&](Value* value) { return shapeOf(value).isUniform(); });
  } else if (shape.isLinear()) {
    if (isDense(access, shape.stride)) pattern.kind = AddressPattern::Dense;
  } else {
    peel(pattern, [&](Value* value) { return shapeOf(value).isLinear(); });
    if (isa<SExtInst, ZExtInst>(pattern.root)) {
      pattern.extension =
          isa<SExtInst>(pattern.root) ? AddressPattern::Signed : AddressPattern::Unsigned;
      pattern.root = cast<CastInst>(pattern.root)->getOperand(0);
    }
    Shape root = shapeOf(pattern.root);
    if (root.kind == Shape::Varying && pattern.scale > 0 && access.bytes() % pattern.scale == 0 &&
        isRejoinedIndex(pattern.root, divergence))
      root = Shape::likely(access.bytes() / pattern.scale);
    pattern.rootStride = root.stride;
    pattern.stride = multiply(root.stride, pattern.scale);
    for (const auto& [value, scale] : pattern.terms)
      pattern.stride += multiply(shapeOf(value).stride, scale);

    const bool hasPlainRoot = root.kind != Shape::Varying &&
                              AbsoluteValue(root.stride) < (1 << 16) &&
                              pattern.root->getType()->isIntegerTy() &&
                              pattern.root->getType()->getIntegerBitWidth() >= 32;
    const bool isBroadcast = pattern.stride == 0 && isa<LoadInst>(access.instruction) &&
                             access.components() == 1 && !access.isOrdered();
    if (hasPlainRoot && root.isLinear() && isDense(access, pattern.stride)) {
      pattern.kind = AddressPattern::Unwrapped;
    } else if (hasPlainRoot && !root.isLinear() &&
               (isBroadcast || isDense(access, pattern.stride))) {
      pattern.kind = AddressPattern::Runs;
    }
  }
  return pattern;
}

StringRef nameOf(AddressPattern::Kind kind) {
  constexpr StringLiteral kNames[] = {"uniform",   "per row", "dense",
                                      "unwrapped", "runs",    "scattered"};
  return kNames[kind];
}

}  // namespace hostwarp::compiler
