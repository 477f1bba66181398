// Runs some lanes of one warp through one region, and tells the engine where they suspended.
#include "compiler/ir/primitives.h"
#include "compiler/widen/drivers.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;
using abi::Block;

enum StepArgument : unsigned { kWarp = 1, kPoint, kLanes };

class StepDriver final : public RegionDriver {
 public:
  StepDriver(const KernelPlan& plan, LaneBuilder& builder, Environment& environment, Frame& frame)
      : plan_(plan),
        builder_(builder),
        environment_(environment),
        frame_(frame),
        i32_(builder.getInt32Ty()) {}

  void emit() {
    const unsigned width = builder_.geometry.width;
    Value* gangsInWarp = builder_.getInt32(abi::kWarpSize / width);
    builder_.repeat(builder_.getInt32(0), gangsInWarp, [&](Value* slice) {
      Value* index =
          builder_.CreateAdd(builder_.CreateMul(environment_.argument(kWarp), gangsInWarp), slice);
      Value* firstLane = builder_.CreateAnd(builder_.CreateMul(slice, builder_.getInt32(width)),
                                            abi::kWarpSize - 1);
      Value* mask =
          builder_.maskFrom(builder_.CreateLShr(environment_.argument(kLanes), firstLane));
      BasicBlock* run = builder_.newBlock();
      BasicBlock* next = builder_.newBlock();
      builder_.CreateCondBr(builder_.any(mask), run, next);
      builder_.SetInsertPoint(run);
      emitRegions(index, width == 1 ? builder_.allLanes() : mask, next);
      builder_.SetInsertPoint(next);
    });
  }

  Value* blockIndexX() override { return environment_.ofBlock(offsetof(Block, index), i32_); }
  Value* resumePoint() override { return environment_.argument(kPoint); }

  Value* result(Gang& gang, bool isUniform) override {
    Value* results = inMailbox(gang, offsetof(abi::Mailbox, result));
    if (!isUniform) return builder_.CreateAlignedLoad(builder_.vectorType(i32_), results, Align(4));
    return builder_.CreateLoad(i32_,
                               builder_.CreateGEP(i32_, results, builder_.firstLane(gang.mask)));
  }

  void suspend(Gang& gang, CallInst& call) override {
    for (const auto [index, operand] : enumerate(drop_begin(call.args(), 2))) {
      Value* place =
          inMailbox(gang, offsetof(abi::Mailbox, operands) + index * sizeof(abi::Mailbox::result));
      Value* others = builder_.CreateAlignedLoad(builder_.vectorType(i32_), place, Align(4));
      builder_.CreateAlignedStore(builder_.blend(gang.mask, gang.vectorOf(operand), others), place,
                                  Align(4));
    }
    Value* counter = environment_.inBlock(offsetof(Block, suspensionCount));
    Value* count = builder_.CreateLoad(i32_, counter);
    builder_.CreateStore(builder_.CreateAdd(count, builder_.getInt32(1)), counter);
    Value* entry = builder_.CreateGEP(ArrayType::get(builder_.getInt8Ty(), sizeof(abi::Suspension)),
                                      environment_.inBlock(offsetof(Block, suspensions)), count);
    const auto set = [&](size_t offset, Value* value) {
      builder_.CreateStore(value, builder_.CreatePtrAdd(entry, builder_.getInt64(offset)));
    };
    set(offsetof(abi::Suspension, point), call.getArgOperand(0));
    set(offsetof(abi::Suspension, wait), call.getArgOperand(1));
    set(offsetof(abi::Suspension, lanes), gang.laneBits(gang.mask));
    if (call.getDebugLoc())
      environment_.callEngine(offsetof(Block, noteSuspension), builder_.getVoidTy(),
                              environment_.block());
  }

 private:
  Value* inMailbox(Gang& gang, size_t offset) {
    Value* array = builder_.CreatePtrAdd(environment_.ofBlock(offsetof(Block, mailbox)),
                                         builder_.getInt64(offset));
    return builder_.CreateGEP(i32_, array, gang.firstLaneInWarp());
  }

  void emitRegions(Value* index, Value* mask, BasicBlock* next) {
    BasicBlock* first = builder_.newBlock();
    SwitchInst* jump = builder_.CreateSwitch(resumePoint(), first);
    for (const auto [number, region] : enumerate(plan_.regions.list)) {
      builder_.SetInsertPoint(number == 0 ? first : builder_.newBlock(region.function->getName()));
      if (number > 0)
        jump->addCase(builder_.getInt32(region.points.front()), builder_.GetInsertBlock());
      Gang gang(builder_, environment_, *plan_.divergence, frame_, *this, index, mask);
      widenRegion(gang, plan_.orders[number], plan_.divergence->flowOf(number));
      builder_.CreateBr(next);
    }
  }

  const KernelPlan& plan_;
  LaneBuilder& builder_;
  Environment& environment_;
  Frame& frame_;
  Type* i32_;
};

}  // namespace

void emitStep(const KernelPlan& plan, LaneBuilder& builder, Environment& environment,
              Frame& frame) {
  StepDriver(plan, builder, environment, frame).emit();
}

}  // namespace hostwarp::compiler
