// Widens calls to primitives.
#include "compiler/ir/primitives.h"

#include <llvm/Analysis/VectorUtils.h>

#include "compiler/widen/counters.h"
#include "compiler/widen/debugger.h"
#include "compiler/widen/frame.h"
#include "compiler/widen/tables.h"
#include "compiler/widen/tiles.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;
using abi::Block;
using abi::Launch;

Value* permuteThroughMemory(LaneBuilder& builder, Value* values, Value* sources) {
  Value* table = builder.scratch(2);
  builder.CreateAlignedStore(values, table, Align(4));
  Type* i32 = builder.getInt32Ty();
  const auto lookUp = [&](Value*, ArrayRef<Value*> source) {
    return Values{builder.CreateLoad(i32, builder.CreateGEP(i32, table, source.front()))};
  };
  return builder.forEachLane(builder.allLanes(), sources, i32, lookUp).front();
}

// Lane i of the result is lane sources[i] of `values`.
Value* permuteLanes(LaneBuilder& builder, Value* values, Value* sources) {
  if (isa<ConstantDataVector, ConstantAggregateZero>(sources)) {
    return builder.CreateShuffleVector(values, values, sources);
  }
  const unsigned width = builder.geometry.width;
  const unsigned native = builder.unit.bits / 32;
  if (!builder.unit.registersInPermute || width < native)
    return permuteThroughMemory(builder, values, sources);

  Values table;
  for (unsigned first = 0; first < width; first += native)
    table.push_back(builder.CreateShuffleVector(values, createSequentialMask(first, native, 0)));
  return lookUpWords(builder, table, sources);
}

class PrimitiveWidener {
 public:
  PrimitiveWidener(Gang& gang, CallInst& call)
      : gang_(gang),
        builder_(gang.builder),
        environment_(gang.environment),
        call_(call),
        type_(builder_.scalarType(call.getType())) {}

  // Empty for a call without a result.
  Values run() {
    switch (primitiveOf(&call_)) {
      case Primitive::Thread:
        return thread();
      case Primitive::Clock:
        return {environment_.callEngine(offsetof(Block, clock), type_, {})};
      case Primitive::Preempt:
        environment_.callEngine(offsetof(Block, preempt), type_, environment_.block());
        return {};
      case Primitive::Shuffle:
        return {shuffle()};
      case Primitive::Ballot:
        return {ballot()};
      case Primitive::ReadTileRegister:
        return {readTileRegister(gang_, call_)};
      case Primitive::WriteTileRegister:
        writeTileRegister(gang_, call_);
        return {};
      case Primitive::RunTile:
        runTile(gang_, call_);
        return {};
      case Primitive::SyncWarp:
        return {};  // The lanes are together, and their accesses are already in order.
      case Primitive::ActiveLanes:
        return {gang_.laneBits(gang_.mask)};
      case Primitive::AllPresent:
        return {allPresent()};
      case Primitive::IsFirstLane:
        return {isFirstLane()};
      case Primitive::OfFirstLane:
        return {ofFirstLane()};
      case Primitive::Service:
        return service();
      case Primitive::Count:
        widenCount(gang_, call_);
        return {};
      case Primitive::Observe:
      case Primitive::ObserveUnlessBelow:
        return widenEvent(gang_, call_);
      case Primitive::ShowFrame:
        showFrame(gang_, operand(0));
        return {};
      case Primitive::ResumePoint:
        return {gang_.driver.resumePoint()};
      case Primitive::Result:
        return {gang_.driver.result(gang_, gang_.shapeOf(&call_).isLinear())};
      case Primitive::Restore:
        return gang_.frame.restore(gang_, constantOperand(call_, 0));
      case Primitive::Save:
        gang_.frame.save(gang_, constantOperand(call_, 0), operand(1));
        return {};
      case Primitive::Suspend:
        gang_.driver.suspend(gang_, call_);
        return {};
      case Primitive::Prefetch:
      case Primitive::PrefetchSteps:
        if (gang_.shapeOf(operand(0)).isLinear()) gang_.prefetch = &call_;
        return {};
      case Primitive::CheckAligned:
        environment_.faultIf(isMisaligned(), abi::Fault::MisalignedAddress);
        return {};
      case Primitive::Fault:
        environment_.callEngine(offsetof(Block, fault), type_, ofFirstLane());
        return {};
      default:
        return {fact()};
    }
  }

 private:
  Value* operand(unsigned index) const { return call_.getArgOperand(index); }
  bool isUniform(unsigned index) const { return gang_.shapeOf(operand(index)).isUniform(); }

  // The primitives that only read the block's or the launch's description.
  Value* fact() {
    const auto element = [&](size_t array) {
      return array + constantOperand(call_, 0) * type_->getPrimitiveSizeInBits() / 8;
    };
    switch (primitiveOf(&call_)) {
      case Primitive::BlockIndex:
        if (constantOperand(call_, 0) == 0) return gang_.driver.blockIndexX();
        return environment_.ofBlock(element(offsetof(Block, index)), type_);
      case Primitive::BlockSize:
        return environment_.ofLaunch(element(offsetof(Launch, block)), type_);
      case Primitive::GridSize:
        return environment_.ofLaunch(element(offsetof(Launch, grid)), type_);
      case Primitive::ClusterSize:
        return environment_.ofLaunch(element(offsetof(Launch, cluster)), type_);
      case Primitive::ClusterRank:
        return environment_.ofBlock(offsetof(Block, rank), type_);
      case Primitive::LaunchFact:
        return environment_.ofLaunch(element(offsetof(Launch, facts)), type_);
      case Primitive::Multiprocessor:
        return environment_.ofBlock(offsetof(Block, multiprocessor), type_);
      case Primitive::FirstWarpSlot:
        return environment_.ofBlock(offsetof(Block, firstWarpSlot), type_);
      case Primitive::Parameters:
        return environment_.deviceAddress(environment_.ofLaunch(offsetof(Launch, parameters)));
      case Primitive::Parameter:
        return environment_.fixed(environment_.ofLaunch(offsetof(Launch, parameters)),
                                  constantOperand(call_, 0), type_);
      case Primitive::Symbol:
        return environment_.fixed(environment_.ofLaunch(offsetof(Launch, symbols)), element(0),
                                  type_);
      case Primitive::Bound:
        return environment_.fixed(environment_.ofLaunch(offsetof(Launch, bounds)),
                                  constantOperand(call_, 0), type_);
      case Primitive::Table:
        return environment_.deviceAddress(operand(0));
      case Primitive::SharedBase:
        return environment_.deviceAddress(environment_.ofBlock(offsetof(Block, shared)));
      case Primitive::LocalBase:
        return environment_.deviceAddress(environment_.ofBlock(offsetof(Block, local)));
      case Primitive::LocalBytes:
        return environment_.ofBlock(offsetof(Block, localBytes), type_);
      case Primitive::StackBytes:
        return environment_.ofBlock(offsetof(Block, stackBytes), type_);
      default:
        reportFatalInternalError("a primitive was not lowered: " +
                                 call_.getCalledFunction()->getName());
    }
  }

  Values thread() {
    Values bases{gang_.firstThread};
    for (unsigned row = 1; row < builder_.geometry.rows(); ++row) {
      bases.push_back(builder_.CreateAdd(
          gang_.firstThread, builder_.getInt32(row * builder_.geometry.row), "", true, true));
    }
    return bases;
  }

  Value* isFirstLane() {
    Value* lanes = builder_.bits(gang_.mask);
    return builder_.maskFrom(builder_.CreateAnd(lanes, builder_.CreateNeg(lanes)));
  }

  Value* ofFirstLane() {
    if (isUniform(0)) return gang_.baseOf(operand(0));
    return builder_.CreateExtractElement(gang_.vectorOf(operand(0)),
                                         builder_.firstLane(gang_.mask));
  }

  // A lane that takes no part gives 0, as on the GPU. So does one beyond the end of a small block.
  Value* shuffle() {
    const unsigned width = builder_.geometry.width;
    Value* zeros = Constant::getNullValue(builder_.vectorType(type_));
    Value* values = builder_.blend(gang_.mask, gang_.vectorOf(operand(1)), zeros);
    Value* source = isUniform(2) ? gang_.baseOf(operand(2)) : gang_.vectorOf(operand(2));
    Value* lane = builder_.CreateAnd(source, width - 1);
    Value* result = isUniform(2) ? builder_.CreateExtractElement(values, lane)
                                 : permuteLanes(builder_, values, lane);
    if (width == abi::kWarpSize) return result;
    Value* first = gang_.firstLaneInWarp();
    Value* isInGang = builder_.CreateICmpEQ(builder_.CreateAnd(source, ~(width - 1)),
                                            isUniform(2) ? first : builder_.splat(first));
    return builder_.CreateSelect(isInGang, result, Constant::getNullValue(result->getType()));
  }

  Value* ballot() {
    Value* votes = gang_.laneBits(builder_.both(gang_.mask, gang_.vectorOf(operand(1))));
    if (isUniform(0)) return builder_.CreateAnd(votes, gang_.baseOf(operand(0)));
    return builder_.CreateAnd(builder_.splat(votes), gang_.vectorOf(operand(0)));
  }

  Value* anyLaneHasBits(Value* value, Value* bits) {
    if (gang_.shapeOf(value).isUniform())
      return builder_.CreateIsNotNull(builder_.CreateAnd(gang_.baseOf(value), bits));
    Value* found =
        builder_.CreateIsNotNull(builder_.CreateAnd(gang_.vectorOf(value), builder_.splat(bits)));
    return builder_.any(builder_.both(gang_.mask, found));
  }

  Value* allPresent() {
    Value* absent =
        builder_.CreateAnd(environment_.ofBlock(offsetof(Block, liveLanes), builder_.getInt32Ty()),
                           builder_.CreateNot(gang_.laneBits(gang_.mask)));
    return builder_.CreateNot(anyLaneHasBits(operand(0), absent));
  }

  Value* isMisaligned() {
    const uint64_t lowBits = constantOperand(call_, 1) - 1;
    const Shape shape = gang_.shapeOf(operand(0));
    if (shape.isLinear() && !shape.perRow && (shape.stride & lowBits) == 0) {
      return builder_.CreateIsNotNull(builder_.CreateAnd(gang_.baseOf(operand(0)), lowBits));
    }
    return anyLaneHasBits(operand(0),
                          ConstantInt::get(builder_.scalarType(operand(0)->getType()), lowBits));
  }

  Values service() {
    Values inputs;
    for (unsigned index = 0; index < call_.arg_size(); ++index)
      if (!isUniform(index)) inputs.push_back(gang_.vectorOf(operand(index)));
    Values scalars(call_.arg_size());
    for (unsigned index = 0; index < call_.arg_size(); ++index)
      if (isUniform(index)) scalars[index] = gang_.baseOf(operand(index));
    Value* arguments = builder_.scratch(inputs.size() + 1);
    const auto serve = [&](Value* lane, ArrayRef<Value*> varying) {
      Values values = scalars;
      for (Value*& value : values)
        if (!value) value = varying.consume_front();
      for (const auto [index, value] : enumerate(drop_begin(values)))
        builder_.CreateStore(value,
                             builder_.CreateConstGEP1_32(value->getType(), arguments, index));
      Value* thread = builder_.CreateAdd(gang_.firstThread, lane);
      return Values{
          environment_.callEngine(offsetof(Block, serve), type_,
                                  {environment_.block(), thread, values.front(), arguments})};
    };
    return builder_.forEachLane(gang_.mask, inputs, type_, serve);
  }

  Gang& gang_;
  LaneBuilder& builder_;
  Environment& environment_;
  CallInst& call_;
  Type* type_;
};

}  // namespace

void widenPrimitive(Gang& gang, CallInst& call) {
  Values parts = PrimitiveWidener(gang, call).run();
  if (!parts.empty()) gang.define(call, std::move(parts));
}

}  // namespace hostwarp::compiler
