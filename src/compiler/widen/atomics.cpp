// Widens atomic updates. Lanes take their turns in order.
#include <llvm/Support/SaveAndRestore.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "compiler/ir/nans.h"
#include "compiler/widen/lane_addresses.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

constexpr AtomicOrdering kOrder = AtomicOrdering::SequentiallyConsistent;
constexpr unsigned kChunkBytes = 16;  // The most that one instruction compares and swaps.
constexpr unsigned kFewestLanes = 4;  // That are worth grouping.

// Works on the value's bits, as one integer, whatever its type.
class AtomicUpdate {
 public:
  AtomicUpdate(Gang& gang, const Access& access)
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
    Value* old = combines ? atOneAddress(gang_.baseOf(access_.address()), operands)
                          : withFewestLocks(pattern, operands);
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

  // The GPU's adder for global memory flushes subnormals. Shared memory has no such adder, and
  // keeps them. Returns whether to flush at this address, or null for never.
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

  // The value that one lane stores, given that it read `old`.
  Value* combine(Value* old, ArrayRef<Value*> operands, Value* flushes) {
    if (!update_)
      return builder_.CreateSelect(builder_.CreateICmpEQ(old, operands[1]), operands[0], old);
    const unsigned count = old->getType()->getIntegerBitWidth() / componentBits_;
    Type* type = count > 1 ? FixedVectorType::get(component_, count) : component_;
    return builder_.CreateBitCast(apply(builder_.CreateBitCast(old, type),
                                        builder_.CreateBitCast(operands[0], type), flushes),
                                  old->getType());
  }

  Value* apply(Value* old, Value* operand, Value* flushes) {
    if (!is(AtomicRMWInst::FAdd) || !component_->isFloatTy())
      return buildAtomicRMWValue(update_->getOperation(), builder_, old, operand);
    const auto carefully = [&] {
      Value* sum = builder_.CreateFAdd(flush(old, flushes), flush(operand, flushes));
      return Values{flush(withCanonicalNaN(builder_, sum), flushes)};
    };
    if (old->getType()->isVectorTy()) return carefully().front();
    // Flushing cannot change a large sum. Branching rather than selecting keeps the test out of the
    // dependency chain between lanes.
    Value* sum = builder_.CreateFAdd(old, operand);
    Value* isLarge = builder_.CreateFCmpOGE(builder_.CreateUnaryIntrinsic(Intrinsic::fabs, sum),
                                            ConstantFP::get(component_, 0x1p-96));
    return builder_.choose(isLarge, [&] { return Values{sum}; }, carefully).front();
  }

  // Replaces the value by what `change` makes of it, and returns the old one. A cluster runs on one
  // worker, so nothing else can touch shared memory meanwhile.
  Value* modify(Value* pointer, IntegerType* type, function_ref<Value*(Value*)> change) {
    const Align alignment(type->getBitWidth() / 8);
    LoadInst* first = builder_.CreateAlignedLoad(type, pointer, alignment);
    if (access_.isShared()) {
      builder_.CreateAlignedStore(change(first), pointer, alignment);
      return first;
    }
    first->setAtomic(kOrder);
    BasicBlock* before = builder_.GetInsertBlock();
    BasicBlock* retry = builder_.newBlock("retry");
    BasicBlock* write = builder_.newBlock();
    BasicBlock* done = builder_.newBlock();
    builder_.CreateBr(retry);
    builder_.SetInsertPoint(retry);
    PHINode* old = builder_.CreatePHI(type, 2);
    old->addIncoming(first, before);
    Value* changed = change(old);
    // Skipping an unchanged write keeps the cache line shared with the cores that read it.
    builder_.CreateCondBr(builder_.CreateICmpEQ(changed, old), done, write);
    builder_.SetInsertPoint(write);
    Value* outcome = builder_.CreateAtomicCmpXchg(pointer, old, changed, alignment, kOrder, kOrder);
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
    return modify(pointer, bits_, [&](Value* old) { return combine(old, operands, flushes); });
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

  // The lanes whose address is so many bytes past that of the lane before, which is active too.
  Value* followers(Value* addresses, uint64_t bytes) {
    SmallVector<int> previous{static_cast<int>(builder_.geometry.width)};
    append_range(previous, seq<int>(builder_.geometry.width - 1));
    const auto shifted = [&](Value* vector) {
      return builder_.CreateShuffleVector(vector, Constant::getNullValue(vector->getType()),
                                          previous);
    };
    Value* follows = builder_.CreateICmpEQ(builder_.CreateSub(addresses, shifted(addresses)),
                                           ConstantInt::get(addresses->getType(), bytes));
    return builder_.both(builder_.both(gang_.mask, shifted(gang_.mask)), follows);
  }

  // Loops until no lanes are left. `take` gets the remaining lanes, and returns those still to do.
  void untilNoneAreLeft(function_ref<Value*(Value*)> take) {
    BasicBlock* before = builder_.GetInsertBlock();
    BasicBlock* head = builder_.newBlock("group");
    Value* all = builder_.bits(gang_.mask);
    builder_.CreateBr(head);
    builder_.SetInsertPoint(head);
    PHINode* left = builder_.CreatePHI(all->getType(), 2);
    left->addIncoming(all, before);
    Value* rest = take(left);
    left->addIncoming(rest, builder_.GetInsertBlock());
    BasicBlock* after = builder_.newBlock();
    builder_.CreateCondBr(builder_.CreateIsNotNull(rest), head, after);
    builder_.SetInsertPoint(after);
  }

  // A locked instruction takes some 20 cycles, so neighbouring lanes share one where they can.
  Value* withFewestLocks(const AddressPattern& pattern, const Values& operands) {
    if (access_.isShared() || builder_.isSparse(gang_.mask) ||
        builder_.geometry.width < kFewestLanes)
      return atManyAddresses(pattern, operands);
    const Shape shape = gang_.shapeOf(access_.address());
    const bool adds = addsIntegers() || is(AtomicRMWInst::FAdd);
    if (adds && !isUsed() && access_.components() == 1 && componentBits_ >= 32 &&
        componentBits_ <= 64 && pattern.stride == int64_t{componentBits_ / 8}) {
      inChunks(operands.front());
      return nullptr;
    }
    if (shape.kind != Shape::Varying && shape.stride != 0)
      return atManyAddresses(pattern, operands);

    Value* addresses = gang_.vectorOf(access_.address());
    const auto count = [&](Value* lanes) {
      return builder_.CreateZExtOrTrunc(
          builder_.CreateUnaryIntrinsic(Intrinsic::ctpop, builder_.bits(lanes)),
          builder_.getInt32Ty());
    };
    Value* lanes = count(gang_.mask);
    Value* groups = builder_.CreateSub(lanes, count(followers(addresses, 0)));
    const auto results = [&](Value* old) { return Values(isUsed(), old); };
    const Values old = builder_.choose(
        builder_.CreateICmpUGT(builder_.CreateMul(groups, builder_.getInt32(kFewestLanes)), lanes),
        [&] { return results(atManyAddresses(pattern, operands)); },
        [&] { return results(addressByAddress(addresses, operands)); });
    return isUsed() ? old.front() : nullptr;
  }

  Value* addressByAddress(Value* addresses, ArrayRef<Value*> operands) {
    AllocaInst* seen = builder_.newVariable(builder_.vectorType(bits_));
    const auto seenSoFar = [&] { return builder_.CreateLoad(seen->getAllocatedType(), seen); };
    untilNoneAreLeft([&](Value* left) {
      Value* lanes = builder_.maskFrom(left);
      Value* address = builder_.CreateExtractElement(addresses, builder_.firstLane(lanes));
      const SaveAndRestore group(
          gang_.mask,
          builder_.both(lanes, builder_.CreateICmpEQ(addresses, builder_.splat(address))));
      if (Value* old = atOneAddress(address, operands))
        builder_.CreateStore(builder_.CreateSelect(gang_.mask, old, seenSoFar()), seen);
      return builder_.CreateXor(left, builder_.bits(gang_.mask));
    });
    return seenSoFar();
  }

  // Lanes that lie side by side in an aligned chunk update it as one vector.
  void inChunks(Value* operand) {
    const unsigned bytes = componentBits_ / 8, count = kChunkBytes / bytes;
    Type* i64 = builder_.getInt64Ty();
    Value* addresses = gang_.vectorOf(access_.address());
    Value* continuing = builder_.bits(
        builder_.both(followers(addresses, bytes),
                      builder_.CreateIsNotNull(builder_.CreateAnd(addresses, kChunkBytes - 1))));
    // A chunk may begin before the first lane.
    Value* operands = builder_.CreatePtrAdd(builder_.scratch(0), builder_.getInt64(kChunkBytes));
    builder_.CreateAlignedStore(operand, operands, Align(1));
    builder_.CreateAlignedStore(addresses, builder_.scratch(1), Align(1));

    untilNoneAreLeft([&](Value* left) {
      Value* first = builder_.firstLane(builder_.maskFrom(left));
      Value* address =
          builder_.CreateLoad(i64, builder_.CreateGEP(i64, builder_.scratch(1), first));
      // The first lane, and those that continue it without a gap.
      Value* lowest = builder_.CreateAnd(left, builder_.CreateNeg(left));
      Value* run = builder_.CreateOr(continuing, lowest);
      Value* group = builder_.CreateAnd(run, builder_.CreateNot(builder_.CreateAdd(run, lowest)));
      Value* start = builder_.CreateUDiv(
          builder_.CreateAnd(builder_.CreateTrunc(address, builder_.getInt32Ty()), kChunkBytes - 1),
          builder_.getInt32(bytes));
      Value* length = builder_.CreateZExtOrTrunc(
          builder_.CreateUnaryIntrinsic(Intrinsic::ctpop, group), builder_.getInt32Ty());

      auto* elements = FixedVectorType::get(bits_, count);
      IntegerType* whole = builder_.getIntNTy(8 * kChunkBytes);
      Value* places = builder_.CreateStepVector(FixedVectorType::get(builder_.getInt32Ty(), count));
      Value* isInGroup = builder_.CreateICmpULT(
          builder_.CreateSub(places, builder_.CreateVectorSplat(count, start)),
          builder_.CreateVectorSplat(count, length));
      Value* added = builder_.freeze(builder_.CreateAlignedLoad(
          whole, builder_.CreateGEP(bits_, operands, builder_.CreateSub(first, start)), Align(1)));
      Value* chunk = builder_.CreateAnd(address, -uint64_t{kChunkBytes});
      Value* flushes = flushesAt(address);
      Value* pointer =
          gang_.environment.hostPointer(chunk, abi::Use::Write, [&] { return address; });
      modify(pointer, whole, [&](Value* old) {
        Value* sums = builder_.CreateBitCast(combine(old, added, flushes), elements);
        return builder_.CreateBitCast(
            builder_.CreateSelect(isInGroup, sums, builder_.CreateBitCast(old, elements)), whole);
      });
      return builder_.CreateXor(left, group);
    });
  }

  // The lanes' updates are applied in order in a register, and memory is updated once.
  Value* atOneAddress(Value* address, ArrayRef<Value*> operands) {
    Value* pointer = gang_.environment.hostPointer(address, abi::Use::Write);
    Value* flushes = flushesAt(address);
    // Keep a float's type, to avoid moves between integer and vector registers.
    Type* held = access_.components() == 1 ? component_ : bits_;
    AllocaInst* running = builder_.newVariable(held);
    const auto read = [&] {
      return builder_.CreateBitCast(builder_.CreateLoad(held, running), bits_);
    };
    const auto write = [&](Value* bits) {
      builder_.CreateStore(builder_.CreateBitCast(bits, held), running);
    };
    Value* seen = nullptr;
    const auto takeTurns = [&](Value* first) {
      write(first);
      seen = eachLane(operands, [&](ArrayRef<Value*> lane) {
        Value* old = read();
        write(combine(old, lane, flushes));
        return old;
      });
      return read();
    };
    if (addsIntegers()) {
      Value* total = builder_.CreateAddReduce(
          builder_.blend(gang_.mask, operands[0], Constant::getNullValue(operands[0]->getType())));
      Value* first = applyOne(pointer, total, nullptr);
      if (isUsed()) takeTurns(first);
    } else {
      modify(pointer, bits_, takeTurns);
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
  AtomicUpdate(gang, access).run();
  if (isReal) gang.environment.setKernelMode(true);
}

}  // namespace hostwarp::compiler
