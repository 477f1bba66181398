// Runs whole blocks: each region is a loop over the gangs, and leads to where they all suspended.
#include <llvm/ADT/SetVector.h>

#include "compiler/ir/primitives.h"
#include "compiler/widen/drivers.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

constexpr unsigned kEnded = 0;  // Nothing suspends to the point where the kernel starts.

class LockstepDriver final : public RegionDriver {
 public:
  LockstepDriver(const KernelPlan& plan, LaneBuilder& builder, Environment& environment,
                 Frame& frame)
      : plan_(plan),
        builder_(builder),
        environment_(environment),
        frame_(frame),
        i32_(builder.getInt32Ty()),
        point_(builder.newVariable(i32_)),
        nextPoint_(builder.newVariable(i32_)),
        votes_(builder.newVariable(i32_)),
        nextVotes_(builder.newVariable(i32_)) {}

  void emit() {
    const unsigned width = builder_.geometry.width;
    threads_ = environment_.threads();
    gangs_ = builder_.CreateUDiv(builder_.CreateAdd(threads_, builder_.getInt32(width - 1)),
                                 builder_.getInt32(width));
    if (plan_.sweepsRows) {
      forEachGang([&](Value* gang) { forEachBlock([&] { emitGang(gang); }); });
    } else {
      forEachBlock([&] { emitBlock(); });
    }
  }

  Value* blockIndexX() override { return blockX_; }
  Value* resumePoint() override { return builder_.CreateLoad(i32_, point_); }
  Value* result(Gang&, bool) override { return builder_.CreateLoad(i32_, votes_); }

  void suspend(Gang& gang, CallInst& call) override {
    nextPoints_.insert(constantOperand(call, 0));
    builder_.CreateStore(call.getArgOperand(0), nextPoint_);
    frame_.suspendGang(region_);
    if (plan_.threadsExitEarly) keepLanes(gang.index, gang.mask);
    if (static_cast<abi::Wait>(constantOperand(call, 1)) == abi::Wait::Barrier) {
      Value* votes =
          builder_.both(gang.mask, builder_.CreateIsNotNull(gang.vectorOf(call.getArgOperand(4))));
      Value* count = builder_.CreateZExtOrTrunc(
          builder_.CreateUnaryIntrinsic(Intrinsic::ctpop, builder_.bits(votes)), i32_);
      builder_.CreateStore(builder_.CreateAdd(builder_.CreateLoad(i32_, nextVotes_), count),
                           nextVotes_);
    }
  }

 private:
  Value* startingLanes(Value* gang) {
    const unsigned width = builder_.geometry.width;
    const auto* known = dyn_cast<ConstantInt>(threads_);
    if (width == 1 || (known && known->getZExtValue() % width == 0)) return builder_.allLanes();
    Value* left = builder_.CreateSub(threads_, builder_.CreateMul(gang, builder_.getInt32(width)));
    return builder_.CreateICmpSLT(builder_.CreateStepVector(builder_.vectorType(i32_)),
                                  builder_.splat(left));
  }

  void keepLanes(Value* gang, Value* mask) {
    builder_.CreateAlignedStore(builder_.bits(mask), frame_.lanesOf(gang), Align(1));
  }

  void forEachBlock(function_ref<void()> body) {
    constexpr size_t kIndexX = offsetof(abi::Block, index);
    builder_.repeat(environment_.ofBlock(kIndexX, i32_), environment_.argument(1), [&](Value* x) {
      blockX_ = x;
      builder_.CreateStore(x, environment_.inBlock(kIndexX),
                           /*isVolatile=*/true);  // For a fault's report.
      body();
    });
  }

  void forEachGang(function_ref<void(Value*)> body) {
    builder_.repeat(builder_.getInt32(0), gangs_, body);
  }

  void emitBlock() {
    if (plan_.threadsExitEarly)
      forEachGang([&](Value* gang) { keepLanes(gang, startingLanes(gang)); });
    SmallVector<BasicBlock*> starts;
    for (const Region& region : plan_.regions.list)
      starts.push_back(builder_.newBlock(region.function->getName()));
    BasicBlock* ended = builder_.newBlock("ended");
    builder_.CreateStore(builder_.getInt32(0), point_);
    builder_.CreateBr(starts.front());

    for (region_ = 0; region_ < starts.size(); ++region_) {
      builder_.SetInsertPoint(starts[region_]);
      builder_.CreateStore(builder_.getInt32(kEnded), nextPoint_);
      builder_.CreateStore(builder_.getInt32(0), nextVotes_);
      nextPoints_.clear();
      frame_.beginRegion(region_);
      forEachGang([&](Value* gang) { emitGang(gang); });
      frame_.endRegion(region_);
      builder_.CreateStore(builder_.CreateLoad(i32_, nextVotes_), votes_);
      Value* next = builder_.CreateLoad(i32_, nextPoint_);
      builder_.CreateStore(next, point_);
      SwitchInst* jump = builder_.CreateSwitch(next, ended);
      for (const unsigned point : nextPoints_)
        jump->addCase(builder_.getInt32(point), starts[plan_.regions.regionOf(point)]);
    }
    builder_.SetInsertPoint(ended);
  }

  void emitGang(Value* index) {
    Value* mask = startingLanes(index);
    BasicBlock* next = builder_.newBlock();
    if (plan_.threadsExitEarly && plan_.regions.list[region_].points.back() != 0) {
      Value* lanes = builder_.CreateAlignedLoad(builder_.getIntNTy(builder_.geometry.width),
                                                frame_.lanesOf(index), Align(1));
      BasicBlock* run = builder_.newBlock();
      builder_.CreateCondBr(builder_.CreateIsNotNull(lanes), run, next);
      builder_.SetInsertPoint(run);
      if (builder_.geometry.width > 1) mask = builder_.maskFrom(lanes);
    }
    if (plan_.threadsExitEarly) keepLanes(index, Constant::getNullValue(mask->getType()));
    frame_.beginGang(region_);
    Gang gang(builder_, environment_, *plan_.divergence, frame_, *this, index, mask);
    widenRegion(gang, plan_.orders[region_], plan_.divergence->flowOf(region_));
    builder_.CreateBr(next);
    builder_.SetInsertPoint(next);
  }

  const KernelPlan& plan_;
  LaneBuilder& builder_;
  Environment& environment_;
  Frame& frame_;
  Type* i32_;
  AllocaInst* point_;
  AllocaInst* nextPoint_;
  AllocaInst* votes_;  // At the barrier just passed.
  AllocaInst* nextVotes_;
  Value* threads_ = nullptr;
  Value* gangs_ = nullptr;
  Value* blockX_ = nullptr;
  unsigned region_ = 0;
  SmallSetVector<unsigned, 4> nextPoints_;
};

}  // namespace

void emitRunBlocks(const KernelPlan& plan, LaneBuilder& builder, Environment& environment,
                   Frame& frame) {
  LockstepDriver(plan, builder, environment, frame).emit();
}

}  // namespace hostwarp::compiler
