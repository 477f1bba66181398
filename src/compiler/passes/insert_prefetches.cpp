#include <set>

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>

#include "compiler/analysis/address_sum.h"
#include "compiler/ir/instructions.h"
#include "compiler/ir/primitives.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

// About this many words are in flight for each access, which covers the latency of memory.
constexpr unsigned kThreadsAhead = 1024;
constexpr unsigned kMostBlocksAhead = 8;
constexpr unsigned kWordsAheadInLoop = 16;
constexpr uint64_t kNearBytes = 32;
constexpr uint64_t kLongestStep = 64 << 20;
constexpr unsigned kLargestExpression = 200;  // In instructions.
// The hardware prefetcher follows a stream in each page, and is quickest with several at once.
constexpr uint64_t kStreamBytes = 4096;

// How much a value grows from one iteration of a loop to the next or, without a loop, from one
// block to the next. Only a guess: whatever is not a sum or a product is taken to be constant.
class Growth {
 public:
  Growth(const Loop* loop, IRBuilder<>& builder) : loop_(loop), builder_(builder) {}

  // As i64; null for none.
  Value* of(Value* value) {
    auto* instruction = dyn_cast<Instruction>(value);
    if (!instruction || ++visited_ > kLargestExpression || (loop_ && !loop_->contains(instruction)))
      return nullptr;
    if (primitiveOf(instruction) == Primitive::BlockIndex) {
      return !loop_ && constantOperand(cast<CallInst>(*instruction), 0) == 0 ? builder_.getInt64(1)
                                                                             : nullptr;
    }
    if (auto* phi = dyn_cast<PHINode>(instruction)) return ofPhi(*phi);
    const auto operand = [&](unsigned index) { return of(instruction->getOperand(index)); };
    switch (instruction->getOpcode()) {
      case Instruction::SExt:
      case Instruction::ZExt:
      case Instruction::Trunc:
      case Instruction::Freeze:
      case Instruction::URem:  // The column of a flat index, whose row is taken to be constant.
      case Instruction::SRem:
        return operand(0);
      case Instruction::Select: {  // The true arm is usually the special case.
        Value* usual = operand(2);
        return usual ? usual : operand(1);
      }
      case Instruction::Add:
        return plus(operand(0), operand(1));
      case Instruction::Sub:
        return plus(operand(0), times(operand(1), builder_.getInt64(-1)));
      case Instruction::Mul:
        return plus(times(operand(0), instruction->getOperand(1)),
                    times(operand(1), instruction->getOperand(0)));
      case Instruction::Shl: {
        const auto* count = dyn_cast<ConstantInt>(instruction->getOperand(1));
        return count
                   ? times(operand(0), builder_.getInt64(uint64_t{1} << count->getLimitedValue(63)))
                   : nullptr;
      }
      case Instruction::LShr:
      case Instruction::AShr: {
        const auto* count = dyn_cast<ConstantInt>(instruction->getOperand(1));
        Value* growth = count ? operand(0) : nullptr;
        return growth ? builder_.CreateAShr(growth, count->getLimitedValue(63)) : nullptr;
      }
      default:
        return nullptr;
    }
  }

 private:
  Value* ofPhi(PHINode& phi) {
    if (!loop_ || phi.getParent() != loop_->getHeader()) return nullptr;
    Value* step = nullptr;
    for (Value* value = phi.getIncomingValueForBlock(loop_->getLoopLatch()); value != &phi;) {
      auto* sum = dyn_cast<BinaryOperator>(value);
      if (!sum || sum->getOpcode() != Instruction::Add || !loop_->contains(sum)) return nullptr;
      const bool stepIsLeft = loop_->isLoopInvariant(sum->getOperand(0));
      if (!stepIsLeft && !loop_->isLoopInvariant(sum->getOperand(1))) return nullptr;
      step = plus(step, wide(sum->getOperand(!stepIsLeft)));
      value = sum->getOperand(stepIsLeft);
    }
    return step;
  }

  Value* wide(Value* value) { return builder_.CreateSExtOrTrunc(value, builder_.getInt64Ty()); }
  Value* plus(Value* a, Value* b) { return a && b ? builder_.CreateAdd(a, b) : (a ? a : b); }
  Value* times(Value* growth, Value* factor) {
    return growth ? builder_.CreateMul(growth, wide(factor)) : nullptr;
  }

  const Loop* loop_;
  IRBuilder<>& builder_;
  unsigned visited_ = 0;
};

// Whether a value comes from a division of something that moves with the loop, as when a flat
// index is split into several. It then mostly moves evenly too, but by a step that is hard to tell.
bool isSplitIndex(Value* address, const Loop& loop) {
  SmallSetVector<Instruction*, 16> sources;
  const auto add = [&](Value* value) {
    auto* instruction = dyn_cast<Instruction>(value);
    if (instruction && loop.contains(instruction)) sources.insert(instruction);
  };
  add(address);
  for (size_t index = 0; index < sources.size(); ++index) {
    if (index == kLargestExpression || sources[index]->mayReadFromMemory()) return false;
    for_each(sources[index]->operands(), add);
  }
  return any_of(sources, [](const Instruction* source) { return source->isIntDivRem(); });
}

// Libraries read a tile in stripes: each thread an element, then the one a whole block further on.
// A large tile counts as several.
struct Stripe {
  unsigned index = 0;
  unsigned count = 1;
};

DenseMap<const Instruction*, Stripe> findStripes(ArrayRef<Access> accesses, const LoopInfo& loops,
                                                 unsigned threads) {
  using Array = std::tuple<const Loop*, uint64_t, unsigned, std::map<Value*, uint64_t>>;
  std::map<Array, std::multimap<int64_t, const Instruction*>> byOffset;
  for (const Access& access : accesses) {
    const Instruction* instruction = access.instruction;
    const AddressSum sum(access.address(), AddressSum::Guess);
    byOffset[{loops.getLoopFor(instruction->getParent()), access.bytes(), instruction->getOpcode(),
              sum.terms}]
        .emplace(sum.constant, instruction);
  }
  DenseMap<const Instruction*, Stripe> stripes;
  for (const auto& [array, members] : byOffset) {
    const uint64_t length = threads * std::get<1>(array);
    const uint64_t first = members.begin()->first;
    const auto indexOf = [&](uint64_t offset) { return (offset - first) / length; };
    const uint64_t count = indexOf(members.rbegin()->first) + 1;
    const bool isTile = count <= members.size() && all_of(members, [&](const auto& member) {
                          return (member.first - first) % length == 0;
                        });
    if (!isTile) continue;
    const uint64_t most = divideCeil(kStreamBytes, length);
    for (const auto& [offset, instruction] : members) {
      const uint64_t index = indexOf(offset) % most;
      const uint64_t left = count - (indexOf(offset) - index);
      stripes[instruction] = {unsigned(index), unsigned(std::min(most, left))};
    }
  }
  return stripes;
}

}  // namespace

void insertPrefetches(KernelIr& kernel) {
  const DominatorTree dominators(kernel.function);
  const LoopInfo loops(dominators);
  SmallVector<Access> accesses;
  DenseMap<const Loop*, unsigned> wordsInLoop;
  std::map<std::map<Value*, uint64_t>, std::set<int64_t>> offsetsByTerms;
  // An access within kNearBytes of one that is already prefetched needs no prefetch of its own.
  const auto isNew = [&](const Access& access) {
    const AddressSum sum(access.address(), AddressSum::Guess);
    std::set<int64_t>& offsets = offsetsByTerms[sum.terms];
    const auto offset = static_cast<int64_t>(sum.constant);
    const auto near = offsets.upper_bound(sum.constant - kNearBytes);
    return (near == offsets.end() || *near - sum.constant + kNearBytes >= 2 * kNearBytes) &&
           offsets.insert(offset).second;
  };
  for (Instruction& instruction : instructions(kernel.function)) {
    const Access access(instruction);
    if (!access || access.isShared() || access.isOrdered() || !isNew(access)) continue;
    accesses.push_back(access);
    wordsInLoop[loops.getLoopFor(instruction.getParent())] += divideCeil(access.bytes(), 4);
  }

  const unsigned threads = kernel.variant.block.volume();
  const unsigned blocksAhead =
      std::clamp(threads ? kThreadsAhead / threads : 1, 1U, kMostBlocksAhead);
  const auto stripes = findStripes(accesses, loops, std::max(threads, 1U));
  for (const Access& access : accesses) {
    const Loop* loop = loops.getLoopFor(access.instruction->getParent());
    IRBuilder<> builder(access.instruction);
    const Stripe stripe = threads ? stripes.lookup(access.instruction) : Stripe();
    const unsigned ahead = loop ? divideCeil(kWordsAheadInLoop, wordsInLoop[loop])
                                : divideCeil(blocksAhead, stripe.count);
    if (loop && isSplitIndex(access.address(), *loop)) {
      callPrimitive(builder, Primitive::PrefetchSteps, builder.getVoidTy(),
                    builder.getInt64(ahead));
      continue;
    }
    Value* growth = Growth(loop, builder).of(access.address());
    if (!growth) continue;
    Value* distance = builder.CreateMul(growth, builder.getInt64(ahead));
    // A grid-stride loop with so long a step has few iterations, so prefetch for the next blocks
    // instead.
    if (loop && ahead > 1) {
      distance = builder.CreateSelect(builder.CreateICmpSGE(growth, builder.getInt64(kLongestStep)),
                                      builder.getInt64(kThreadsAhead * access.bytes()), distance);
    }
    callPrimitive(builder, Primitive::Prefetch, builder.getVoidTy(),
                  {distance, builder.getInt32(stripe.index), builder.getInt32(stripe.count)});
  }
}

}  // namespace hostwarp::compiler
