#include "compiler/widen/tables.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Support/KnownBits.h>

#include "compiler/widen/lane_addresses.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

constexpr unsigned kPageBytes = 4096;

unsigned wordsInRegister(const LaneBuilder& builder) { return builder.unit.bits / 32; }

Value* lookUpInRegister(LaneBuilder& builder, ArrayRef<Value*> table, Value* sources) {
  if (table.size() <= builder.unit.registersInPermute)
    return permuteWords(builder, builder.unit, table, sources);
  const size_t half = table.size() / 2;
  Value* low = lookUpInRegister(builder, table.take_front(half), sources);
  Value* high = lookUpInRegister(builder, table.drop_front(half), sources);
  return builder.CreateSelect(
      builder.CreateIsNull(builder.CreateAnd(sources, half * wordsInRegister(builder))), low, high);
}

// How many registers hold all that the access can reach. 0 if they are too many.
unsigned registersFor(Gang& gang, const Access& access, const AddressPattern& pattern) {
  const uint64_t bits = access.componentType()->getPrimitiveSizeInBits();
  const bool isPlain = isa<LoadInst>(access.instruction) && !access.isOrdered() &&
                       is_contained({8U, 16U, 32U, 64U}, bits) &&
                       !gang.environment.variant().registeredMemory &&
                       gang.builder.geometry.width >= wordsInRegister(gang.builder);
  if (!isPlain || !pattern.root->getType()->isIntegerTy() || pattern.scale <= 0 ||
      pattern.scale >= kPageBytes || !all_of(pattern.terms, [&](const auto& term) {
        return gang.shapeOf(term.value).isUniform();
      }))
    return 0;
  const KnownBits known = computeKnownBits(pattern.root, access.instruction->getDataLayout());
  if (pattern.extension == AddressPattern::Signed && !known.isNonNegative()) return 0;
  // No element may straddle two words.
  const uint64_t step = pattern.scale << std::min(known.countMinTrailingZeros(), 2U);
  if (step % std::min<uint64_t>(bits / 8, 4) != 0) return 0;
  const uint64_t reach =
      known.getMaxValue().getLimitedValue(kPageBytes) * pattern.scale + access.bytes();
  const uint64_t registers = PowerOf2Ceil(divideCeil(reach, 4 * wordsInRegister(gang.builder)));
  return registers <= gang.builder.unit.mostTableRegisters ? registers : 0;
}

// The element of that type at each lane's offset in the table.
Value* lookUpElements(LaneBuilder& builder, ArrayRef<Value*> table, Value* offsets, Type* type) {
  const unsigned bits = type->getPrimitiveSizeInBits();
  Value* sources = builder.CreateLShr(offsets, 2);
  if (bits == 64) {
    Value* next = builder.CreateAdd(sources, ConstantInt::get(sources->getType(), 1));
    sources =
        builder.CreateShuffleVector(sources, next, createInterleaveMask(builder.geometry.width, 2));
  }
  Value* words = lookUpWords(builder, table, sources);
  if (bits < 32) {
    words = builder.CreateLShr(words, builder.CreateAnd(builder.CreateShl(offsets, 3), 31));
    words = builder.CreateTrunc(words, builder.vectorType(builder.getIntNTy(bits)));
  }
  return builder.CreateBitCast(words, builder.vectorType(type));
}

}  // namespace

Value* lookUpWords(LaneBuilder& builder, ArrayRef<Value*> table, Value* sources) {
  const unsigned words = wordsInRegister(builder);
  Values results;
  for (unsigned first = 0; first < cast<FixedVectorType>(sources->getType())->getNumElements();
       first += words) {
    results.push_back(lookUpInRegister(
        builder, table,
        builder.CreateShuffleVector(sources, createSequentialMask(first, words, 0))));
  }
  return builder.joinRows(results);
}

bool readsSmallTable(Gang& gang, const Access& access, const AddressPattern& pattern) {
  return registersFor(gang, access, pattern) != 0;
}

Values loadFromTableOr(Gang& gang, const Access& access, const AddressPattern& pattern,
                       function_ref<Values()> gather) {
  const unsigned registers = registersFor(gang, access, pattern);
  if (registers == 0) return gather();
  LaneBuilder& builder = gang.builder;
  Type* i32 = builder.getInt32Ty();
  Type* type = FixedVectorType::get(i32, wordsInRegister(builder));
  Value* start =
      gang.environment.hostPointer(addressInRow(gang, access, pattern, 0, nullptr), abi::Use::Read);
  const KnownBits known = computeKnownBits(pattern.root, access.instruction->getDataLayout());
  const auto chooseOfTwo = [&] {
    Value* isFirst = builder.CreateIsNull(gang.vectorOf(pattern.root));
    const auto entry = [&](uint64_t at) {
      return builder.splat(builder.CreateAlignedLoad(
          access.componentType(), builder.CreatePtrAdd(start, builder.getInt64(at)), Align(1)));
    };
    const uint64_t distance = known.getMaxValue().getZExtValue() * pattern.scale;
    Values components;
    for (uint64_t at = 0; at < access.bytes(); at += access.bytes() / access.components())
      components.push_back(builder.CreateSelect(isFirst, entry(at), entry(distance + at)));
    return components;
  };
  const auto lookUp = [&] {
    if (known.getMaxValue().isPowerOf2()) return chooseOfTwo();
    Values table;
    for (unsigned index = 0; index < registers; ++index) {
      table.push_back(builder.CreateAlignedLoad(
          type, builder.CreateConstGEP1_32(type, start, index), Align(1)));
    }
    Value* index = builder.CreateZExtOrTrunc(gang.vectorOf(pattern.root), builder.vectorType(i32));
    Value* offsets = builder.CreateMul(index, ConstantInt::get(index->getType(), pattern.scale));
    Values components;
    for (uint64_t at = 0; at < access.bytes(); at += access.bytes() / access.components()) {
      components.push_back(lookUpElements(
          builder, table, builder.CreateAdd(offsets, ConstantInt::get(index->getType(), at)),
          access.componentType()));
    }
    return components;
  };
  // The table may be shorter than the index suggests, but a page that some lane reads is readable.
  Value* inPage = builder.CreateAnd(builder.CreatePtrToInt(start, i32), kPageBytes - 1);
  const unsigned bytes = registers * 4 * wordsInRegister(builder);
  return builder.choose(builder.CreateICmpULE(inPage, builder.getInt32(kPageBytes - bytes)), lookUp,
                        gather);
}

}  // namespace hostwarp::compiler
