#include <map>

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/KnownBits.h>

#include "compiler/ir/instructions.h"
#include "compiler/ir/primitives.h"
#include "compiler/passes/low_halves.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

constexpr unsigned kSearchSteps = 100;
constexpr Align kBaseAlignment = Align::Constant<128>();

// Finds the one term of an address that decides whether it is aligned: usually a parameter.
class Suspects {
 public:
  Suspects(const DataLayout& layout, Align alignment) : layout_(layout), alignment_(alignment) {}

  // Null if the value is always a multiple of the alignment.
  Value* ofAddress(Value* address) {
    steps_ = 0;
    return of(address);
  }

 private:
  Value* of(Value* value) {
    if (const auto known = known_.find(value); known != known_.end()) return known->second;
    Value* suspect = ++steps_ < kSearchSteps ? find(value) : value;
    // A result that relied on the provisional entry of an open phi must not be cached.
    if (openPhis_ == 0 || suspect == nullptr || suspect == value) known_[value] = suspect;
    return suspect;
  }

  Value* find(Value* value) {
    const Primitive primitive = primitiveOf(value);
    if (primitive == Primitive::SharedBase || primitive == Primitive::LocalBase) {
      return alignment_ <= kBaseAlignment ? nullptr : value;
    }
    if (auto* sum = dyn_cast<BinaryOperator>(value); sum && sum->getOpcode() == Instruction::Add) {
      Value* left = of(sum->getOperand(0));
      Value* right = of(sum->getOperand(1));
      if (!left || !right) return left ? left : right;
    } else if (isa<ZExtInst, SExtInst>(value)) {
      Value* narrow = cast<CastInst>(value)->getOperand(0);
      if (narrow->getType()->getIntegerBitWidth() >= 16) return of(narrow);
    } else if (auto* phi = dyn_cast<PHINode>(value)) {
      if (Value* suspect = ofPhi(*phi); suspect != phi) return suspect;
    }
    if (isa<UndefValue>(value)) return nullptr;
    return computeKnownBits(value, layout_).countMinTrailingZeros() >= Log2(alignment_) ? nullptr
                                                                                        : value;
  }

  // Looks through a phi whose inputs are, apart from multiples of the alignment, only the phi
  // itself and one value that never changes. Returns that value, or else the phi.
  Value* ofPhi(PHINode& phi) {
    known_[&phi] = &phi;
    ++openPhis_;
    SmallPtrSet<Value*, 2> suspects;
    for (Value* incoming : phi.incoming_values()) {
      if (!isa<UndefValue>(incoming)) suspects.insert(of(incoming));
    }
    --openPhis_;
    known_.erase(&phi);
    suspects.erase(&phi);
    if (suspects.size() != 1) return &phi;
    Value* suspect = *suspects.begin();
    auto* instruction = dyn_cast_or_null<Instruction>(suspect);
    return !instruction || instruction->getParent()->isEntryBlock() ? suspect : &phi;
  }

  const DataLayout& layout_;
  Align alignment_;
  DenseMap<Value*, Value*> known_;
  unsigned openPhis_ = 0;
  unsigned steps_ = 0;
};

}  // namespace

void checkAlignment(KernelIr& kernel) {
  Function& function = kernel.function;
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  std::map<uint64_t, Suspects> byAlignment;
  DenseMap<Value*, SmallVector<CallInst*, 2>> checks;
  LowHalves lowHalves;

  const auto check = [&](Value* address, Align alignment, Instruction* place) {
    Suspects& suspects =
        byAlignment.try_emplace(alignment.value(), function.getDataLayout(), alignment)
            .first->second;
    Value* suspect = suspects.ofAddress(address);
    if (!suspect) return;
    // A loop's header runs at least once, so an invariant test there can be hoisted. Not in a
    // checked kernel, whose report must name the access.
    const Loop* loop = loops.getLoopFor(place->getParent());
    if (loop && loop->getHeader() == place->getParent() && loop->getLoopPreheader() &&
        loop->isLoopInvariant(suspect) && kernel.variant.checks == abi::Checks::None) {
      place = loop->getLoopPreheader()->getTerminator();
    }
    // Blocks are visited down the dominator tree, so only the latest checks can still dominate.
    SmallVector<CallInst*, 2>& earlier = checks[suspect];
    while (!earlier.empty() &&
           !dominators.dominates(earlier.back()->getParent(), place->getParent())) {
      earlier.pop_back();
    }
    if (!earlier.empty() && constantOperand(*earlier.back(), 1) >= alignment.value()) return;
    IRBuilder<> builder(place);
    // Test only the low half, to avoid a vector of 64-bit addresses that the access seldom needs.
    if (isa<BinaryOperator>(suspect) && suspect->getType()->isIntegerTy(64))
      suspect = lowHalves.of(suspect, builder);
    earlier.push_back(callPrimitive(builder, Primitive::CheckAligned, builder.getVoidTy(),
                                    {suspect, builder.getInt32(alignment.value())}));
  };

  for (const DomTreeNode* node : depth_first(dominators.getRootNode())) {
    for (Instruction& instruction : make_early_inc_range(*node->getBlock())) {
      if (const Access access(instruction); access && access.alignment > 1) {
        check(access.address(), access.alignment, &instruction);
      } else if (primitiveOf(&instruction) == Primitive::CheckAligned) {
        auto& call = cast<CallInst>(instruction);
        check(call.getArgOperand(0), Align(constantOperand(call, 1)), &call);
        call.eraseFromParent();
      }
    }
  }
}

}  // namespace hostwarp::compiler
