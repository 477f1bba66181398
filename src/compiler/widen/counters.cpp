#include "compiler/widen/counters.h"

#include "compiler/ir/primitives.h"

namespace hostwarp::compiler {

using namespace llvm;

void widenCount(Gang& gang, CallInst& call) {
  LaneBuilder& builder = gang.builder;
  Type* i64 = builder.getInt64Ty();
  Value* first = builder.CreateConstGEP1_64(
      i64, gang.environment.ofBlock(offsetof(abi::Block, counters)), constantOperand(call, 0));
  const auto add = [&](Value* way, Value* threads) {
    Value* counter = builder.CreateGEP(i64, first, builder.CreateZExt(way, i64));
    builder.CreateStore(builder.CreateAdd(builder.CreateLoad(i64, counter), threads), counter);
    return Values();
  };
  const auto threadsIn = [&](Value* mask) {
    return builder.CreateZExtOrTrunc(
        builder.CreateUnaryIntrinsic(Intrinsic::ctpop, builder.bits(mask)), i64);
  };

  Value* way = call.getArgOperand(1);
  Value* all = threadsIn(gang.mask);
  if (gang.shapeOf(way).isUniform()) {
    add(gang.baseOf(way), all);
  } else if (way->getType()->isIntegerTy(1)) {
    Value* second = threadsIn(builder.both(gang.mask, gang.vectorOf(way)));
    add(builder.getFalse(), builder.CreateSub(all, second));
    add(builder.getTrue(), second);
  } else {
    builder.forEachLane(gang.mask, gang.vectorOf(way), {}, [&](Value*, ArrayRef<Value*> own) {
      return add(own.front(), builder.getInt64(1));
    });
  }
}

}  // namespace hostwarp::compiler
