// Widens atomic updates. Lanes take their turns in order.
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "compiler/ir/nans.h"
#include "compiler/widen/lane_addresses.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

constexpr AtomicOrdering kOrder = AtomicOrdering::SequentiallyConsistent;

// Works on the value's bits, as one integer, whatever its type.
class Update {
 public:
  Update(Gang& gang, const Access& access)
      : gang_(gang),
        builder_(gang.builder),
        access_(access),
        update_(dyn_cast<AtomicRMWInst>(access.instruction)),
        component_(builder_.scalarType(access.componentType())),
        componentBits_(component_->getPrimitiveSizeInBits()),
        bits_(builder_.getIntNTy(componentBits_ * access.components())) {}

  void run() {
    Values operands{pack(writtenBy(access_))};
    if (!update_) operands.push_back(pack(access_.instruction->getOperand(1)));
    const AddressPattern pattern = classifyAddress(access_, gang_.divergence);
    const bool combines = pattern.kind == AddressPattern::Uniform && !builder_.isSparse(gang_.mask);
    Value* old = combines ? atOneAddress(operands) : atManyAddresses(pattern, operands);
    if (!isUsed()) return;

    SmallVector<Values> components;
    for (unsigned index = 0; index < access_.components(); ++index) {
      Value* part = builder_.CreateTrunc(
          index ? builder_.CreateLShr(old, index * componentBits_) : old, componentVector());
      components.push_back({builder_.CreateBitCast(part, builder_.vectorType(component_))});
    }
    if (!update_) components.push_back({builder_.CreateICmpEQ(old, operands.back())});
    gang_.defineComponents(*access_.instruction, std::move(components));
  }

 private:
  bool isUsed() const { return !access_.instruction->use_empty(); }
  bool is(AtomicRMWInst::BinOp operation) const {
    return update_ && update_->getOperation() == operation;
  }
  bool addsIntegers() const { return is(AtomicRMWInst::Add) || is(AtomicRMWInst::Sub); }
  Align alignment() const { return Align(bits_->getBitWidth() / 8); }
  Type* componentVector() { return builder_.vectorType(builder_.getIntNTy(componentBits_)); }

  Value* pack(ArrayRef<Value*> components) {
    Value* packed = nullptr;
    for (const auto [index, component] : enumerate(components)) {
      Value* part = builder_.CreateBitCast(gang_.vectorOf(component), componentVector());
      part = builder_.CreateZExt(part, builder_.vectorType(bits_));
      packed = packed ? builder_.CreateOr(packed, builder_.CreateShl(part, index * componentBits_))
                      : part;
    }
    return packed;
  }

  // The GPU's adder for global memory flushes subnormals. Shared memory has none, and does not.
  Value* flushesAt(Value* address) {
    if (!is(AtomicRMWInst::FAdd) || !component_->isFloatTy() || access_.isShared()) return nullptr;
    Environment& environment = gang_.environment;
    Value* shared = environment.deviceAddress(environment.ofBlock(offsetof(abi::Block, shared)));
    return builder_.CreateICmpUGE(
        builder_.CreateSub(address, shared),
        builder_.getInt64(abi::kMaxClusterBlocks << abi::kClusterRankShift));
  }

  Value* flush(Value* real, Value* flushes) {
    if (!flushes) return real;
    Value* bits =
        builder_.CreateBitCast(real, real->getType()->getWithNewType(builder_.getInt32Ty()));
    Value* isTiny = builder_.CreateIsNull(builder_.CreateAnd(bits, 0x7f800000));
    Value* flushed = builder_.CreateSelect(isTiny, builder_.CreateAnd(bits, 0x80000000), bits);
    return builder_.CreateBitCast(builder_.CreateSelect(flushes, flushed, bits), real->getType());
  }

  // What one lane leaves where it found `old`.
  Value* combine(Value* old, ArrayRef<Value*> operands, Value* flushes) {
    if (!update_)
      return builder_.CreateSelect(builder_.CreateICmpEQ(old, operands[1]), operands[0], old);
    Type* type = access_.components() > 1 ? FixedVectorType::get(component_, access_.components())
                                          : component_;
    const auto typed = [&](Value* bits) {
      return flush(builder_.CreateBitCast(bits, type), flushes);
    };
    Value* result =
        buildAtomicRMWValue(update_->getOperation(), builder_, typed(old), typed(operands[0]));
    if (is(AtomicRMWInst::FAdd) && component_->isFloatTy())
      result = withCanonicalNaN(builder_, result);
    return builder_.CreateBitCast(flush(result, flushes), bits_);
  }

  // Replaces the value by what `change` makes of it, and returns the old one. A cluster runs on one
  // thread, so nothing else can touch shared memory meanwhile.
  Value* modify(Value* pointer, function_ref<Value*(Value*)> change) {
    LoadInst* first = builder_.CreateAlignedLoad(bits_, pointer, alignment());
    if (access_.isShared()) {
      builder_.CreateAlignedStore(change(first), pointer, alignment());
      return first;
    }
    first->setAtomic(kOrder);
    BasicBlock* before = builder_.GetInsertBlock();
    BasicBlock* retry = builder_.newBlock("retry");
    BasicBlock* write = builder_.newBlock();
    BasicBlock* done = builder_.newBlock();
    builder_.CreateBr(retry);
    builder_.SetInsertPoint(retry);
    PHINode* old = builder_.CreatePHI(bits_, 2);
    old->addIncoming(first, before);
    Value* changed = change(old);
    // Not writing leaves the cache line with the other cores that read it.
    builder_.CreateCondBr(builder_.CreateICmpEQ(changed, old), done, write);
    builder_.SetInsertPoint(write);
    Value* outcome =
        builder_.CreateAtomicCmpXchg(pointer, old, changed, alignment(), kOrder, kOrder);
    old->addIncoming(builder_.CreateExtractValue(outcome, 0), write);
    builder_.CreateCondBr(builder_.CreateExtractValue(outcome, 1), done, retry);
    builder_.SetInsertPoint(done);
    return old;
  }

  Value* applyOne(Value* pointer, ArrayRef<Value*> operands, Value* flushes) {
    if (!access_.isShared() && bits_->getBitWidth() <= 64 &&
        (addsIntegers() || is(AtomicRMWInst::Xchg))) {
      return builder_.CreateAtomicRMW(update_->getOperation(), pointer, operands[0], alignment(),
                                      kOrder);
    }
    return modify(pointer, [&](Value* old) { return combine(old, operands, flushes); });
  }

  // Returns each lane's old value, if that is used.
  Value* eachLane(ArrayRef<Value*> inputs, function_ref<Value*(ArrayRef<Value*>)> body) {
    const Values old =
        builder_.forEachLane(gang_.mask, inputs, SmallVector<Type*>(isUsed(), bits_),
                             [&](Value*, ArrayRef<Value*> lane) { return Values{body(lane)}; });
    return isUsed() ? old.front() : nullptr;
  }

  Value* atManyAddresses(const AddressPattern& pattern, Values operands) {
    const LaneAddresses addresses(gang_, access_, pattern);
    // An operand that all lanes share need not pass through memory.
    Value* common = nullptr;
    if (update_ && access_.components() == 1 &&
        gang_.shapeOf(update_->getValOperand()).isUniform()) {
      common = builder_.CreateBitCast(gang_.baseOf(update_->getValOperand()), bits_);
      operands.clear();
    }
    operands.push_back(addresses.indices());
    return eachLane(operands, [&](ArrayRef<Value*> lane) {
      return applyOne(addresses.hostPointer(lane.back()),
                      common ? ArrayRef(common) : lane.drop_back(),
                      flushesAt(addresses.address(lane.back())));
    });
  }

  // The lanes take their turns in a register, and memory is updated once.
  Value* atOneAddress(ArrayRef<Value*> operands) {
    Value* address = gang_.baseOf(access_.address());
    Value* pointer = gang_.environment.hostPointer(address, abi::Use::Write);
    Value* flushes = flushesAt(address);
    AllocaInst* running = builder_.newVariable(bits_);
    Value* seen = nullptr;
    const auto takeTurns = [&](Value* first) {
      builder_.CreateStore(first, running);
      seen = eachLane(operands, [&](ArrayRef<Value*> lane) {
        Value* old = builder_.CreateLoad(bits_, running);
        builder_.CreateStore(combine(old, lane, flushes), running);
        return old;
      });
      return builder_.CreateLoad(bits_, running);
    };
    if (addsIntegers()) {
      Value* total = builder_.CreateAddReduce(
          builder_.blend(gang_.mask, operands[0], Constant::getNullValue(operands[0]->getType())));
      Value* first = applyOne(pointer, total, nullptr);
      if (isUsed()) takeTurns(first);
    } else {
      modify(pointer, takeTurns);
    }
    return seen;
  }

  Gang& gang_;
  LaneBuilder& builder_;
  const Access& access_;
  AtomicRMWInst* update_;  // Null for compare-and-swap.
  Type* component_;
  unsigned componentBits_;
  IntegerType* bits_;
};

}  // namespace

void widenUpdate(Gang& gang, const Access& access) {
  // Whether an atomic sum flushes depends on its address, not on how the kernel was built.
  const bool isReal = access.type->isFPOrFPVectorTy();
  if (isReal) gang.environment.setKernelMode(false);
  Update(gang, access).run();
  if (isReal) gang.environment.setKernelMode(true);
}

}  // namespace hostwarp::compiler
