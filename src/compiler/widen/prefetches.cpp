#include "compiler/widen/prefetches.h"

#include "compiler/ir/primitives.h"
#include "compiler/passes/passes.h"
#include "compiler/widen/lane_addresses.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

constexpr unsigned kLargestStruct = 128;
constexpr unsigned kStructsAhead = 128;
constexpr unsigned kNarrowColumn = 128;  // Memory is slow to serve pieces this small.

// Successive gangs prefetch consecutive parts of the next tile, rather than each its own stripes.
// The hardware prefetcher then sees one ascending stream, and runs ahead of it.
Value* shiftToShareOfTile(Gang& gang, const CallInst& guess, unsigned row, int64_t stride) {
  LaneBuilder& builder = gang.builder;
  const uint64_t stripe = constantOperand(guess, 1), stripes = constantOperand(guess, 2);
  const uint64_t threads = gang.environment.variant().block.volume();
  const uint64_t rowStart = uint64_t{row} * builder.geometry.row;
  Value* firstThread = builder.CreateZExt(gang.firstThread, builder.getInt64Ty());
  return builder.CreateAdd(
      builder.CreateMul(firstThread, builder.getInt64((stripes - 1) * stride)),
      builder.getInt64((rowStart * (stripes - 1) + stripe * (builder.geometry.row - threads)) *
                       stride));
}

Value* stepSinceLastTime(LaneBuilder& builder, Value* pointer) {
  AllocaInst* last = builder.newVariable(builder.getInt64Ty());
  IRBuilder<>(last->getNextNode()).CreateStore(builder.getInt64(0), last);
  Value* address = builder.CreatePtrToInt(pointer, builder.getInt64Ty());
  Value* step = builder.CreateSub(address, builder.CreateLoad(builder.getInt64Ty(), last));
  builder.CreateStore(address, last);
  return step;
}

void prefetchLines(LaneBuilder& builder, Value* start, uint64_t bytes, uint64_t step) {
  for (uint64_t offset = 0; offset < bytes; offset += step) {
    Value* toEveryCache = builder.getInt32(3);
    builder.CreateIntrinsic(builder.getVoidTy(), Intrinsic::prefetch,
                            {builder.CreatePtrAdd(start, builder.getInt64(offset)),
                             builder.getInt32(0), toEveryCache, builder.getInt32(1)});
  }
}

}  // namespace

void prefetchRow(Gang& gang, const CallInst& guess, Value* pointer, unsigned row, int64_t stride) {
  LaneBuilder& builder = gang.builder;
  Value* distance = gang.baseOf(guess.getArgOperand(0));
  uint64_t bytes = AbsoluteValue(stride) * builder.geometry.row;
  // The next gang or block mostly walks down the column beside this one.
  if (gang.loop && !isa<Constant>(distance) && bytes == kNarrowColumn) bytes *= 2;
  if (primitiveOf(&guess) == Primitive::PrefetchSteps) {
    distance = builder.CreateMul(distance, stepSinceLastTime(builder, pointer));
  } else if (!gang.loop && stride > 0 && constantOperand(guess, 2) > 1) {
    distance = builder.CreateAdd(distance, shiftToShareOfTile(gang, guess, row, stride));
  }
  prefetchLines(builder, builder.CreatePtrAdd(pointer, distance), bytes, kCacheLine);
}

void prefetchStructs(Gang& gang, const Access& access) {
  const AddressPattern pattern = classifyAddress(access, gang.divergence);
  if (pattern.kind != AddressPattern::Scattered || !gang.shapeOf(pattern.root).isLinear() ||
      pattern.stride <= 0 || pattern.stride > kLargestStruct ||
      gang.environment.variant().registeredMemory)
    return;
  LaneBuilder& builder = gang.builder;
  for (unsigned row = 0; row < builder.geometry.rows(); ++row) {
    Value* first = gang.environment.hostPointer(
        addressInRow(gang, access, pattern, row, gang.baseOf(pattern.root, row)), useOf(access));
    prefetchLines(
        builder, builder.CreatePtrAdd(first, builder.getInt64(kStructsAhead * pattern.stride)),
        builder.geometry.row * pattern.stride, std::max<uint64_t>(pattern.stride, kCacheLine));
  }
}

}  // namespace hostwarp::compiler
