#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

#include "compiler/analysis/per_thread.h"
#include "compiler/ir/instructions.h"
#include "compiler/ir/llvm_passes.h"
#include "compiler/passes/low_halves.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;
using namespace PatternMatch;

constexpr unsigned kHalf = 32;
constexpr unsigned kDeepestSum = 4;

class Narrower {
 public:
  explicit Narrower(Function& function)
      : layout_(function.getDataLayout()),
        builder_(function.getContext()),
        perThread_(findPerThreadValues(function)) {}

  // Null if the instruction stays.
  Value* narrow(Instruction& instruction) {
    Value* value = nullptr;
    uint64_t count = 0;
    builder_.SetInsertPoint(&instruction);
    if (match(&instruction, m_Trunc(m_Value(value))) && isWideArithmetic(value) &&
        instruction.getType()->isIntegerTy(kHalf) && perThread_.contains(value))
      return lowHalfOf(value);
    if (!match(&instruction, m_AShr(m_Value(value), m_ConstantInt(count))) ||
        !isWideArithmetic(value) || count > kHalf || (count < kHalf && !isAllInHighHalf(value)))
      return nullptr;
    Value* index = builder_.CreateSExt(highHalfOf(value), instruction.getType());
    return count == kHalf ? index : builder_.CreateShl(index, kHalf - count);
  }

 private:
  static bool isWideArithmetic(const Value* value) {
    return isa<BinaryOperator>(value) && value->getType()->isIntegerTy(2 * kHalf);
  }

  bool isAllInHighHalf(Value* value) const {
    return computeKnownBits(value, layout_).countMinTrailingZeros() >= kHalf;
  }

  Value* lowHalfOf(Value* value) { return lowHalves_.of(value, builder_); }

  Value* highHalfOf(Value* value, unsigned depth = 0) {
    Value *left = nullptr, *right = nullptr;
    uint64_t count = 0;
    if (match(value, m_Shl(m_Value(left), m_ConstantInt(count))) && count >= kHalf &&
        count < 2 * kHalf)
      return builder_.CreateShl(lowHalfOf(left), count - kHalf);
    const bool isSum = match(value, m_Add(m_Value(left), m_Value(right)));
    if (depth < kDeepestSum && (isSum || match(value, m_Mul(m_Value(left), m_Value(right))))) {
      if (isAllInHighHalf(left)) std::swap(left, right);
      if (isAllInHighHalf(right)) {
        left = isSum ? highHalfOf(left, depth + 1) : lowHalfOf(left);
        return builder_.CreateBinOp(isSum ? Instruction::Add : Instruction::Mul, left,
                                    highHalfOf(right, depth + 1));
      }
    }
    return builder_.CreateTrunc(builder_.CreateLShr(value, kHalf), builder_.getInt32Ty());
  }

  const DataLayout& layout_;
  IRBuilder<> builder_;
  ValueSet perThread_;
  LowHalves lowHalves_;
};

bool onlyLowHalfIsUsed(const PHINode& phi) {
  return phi.getType()->isIntegerTy(2 * kHalf) && all_of(phi.users(), [](const User* user) {
           return isa<TruncInst>(user) && user->getType()->isIntegerTy(kHalf);
         });
}

// Narrows 64-bit phis of which only the low half is used, as when an int steps by a 64-bit stride.
// Returns whether there were any.
bool narrowPhis(Function& function) {
  SmallVector<PHINode*> phis = instructionsOf<PHINode>(function);
  erase_if(phis, [](const PHINode* phi) { return !onlyLowHalfIsUsed(*phi); });
  for (PHINode* phi : phis) {
    IRBuilder<> builder(phi);
    PHINode* narrow = builder.CreatePHI(builder.getInt32Ty(), phi->getNumIncomingValues());
    LowHalves lowHalves;
    for (auto [value, block] : zip(phi->incoming_values(), phi->blocks()))
      narrow->addIncoming(lowHalves.of(value, builder), block);
    for (User* cut : to_vector(phi->users())) replace(cast<Instruction>(cut), narrow);
    phi->eraseFromParent();
  }
  return !phis.empty();
}

}  // namespace

void narrowIndices(KernelIr& kernel) {
  Narrower narrower(kernel.function);
  // Replacements are deferred, because the narrower caches pointers to values.
  SmallVector<std::pair<Instruction*, WeakTrackingVH>> replacements;
  for (Instruction* instruction : instructionsOf(kernel.function)) {
    if (Value* value = narrower.narrow(*instruction)) replacements.emplace_back(instruction, value);
  }
  for (const auto& [instruction, value] : replacements) replace(instruction, value);
  if (!replacements.empty()) removeDeadCode(kernel.function);
  if (narrowPhis(kernel.function)) {
    tidy(kernel);
    separateInductions(kernel);
  }
}

}  // namespace hostwarp::compiler
