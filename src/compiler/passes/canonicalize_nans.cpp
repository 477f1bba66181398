#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/ir/instructions.h"
#include "compiler/ir/nans.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;
using namespace PatternMatch;

// The operands whose NaN payload the instruction passes on to its result.
SmallVector<Use*> sourcesOf(Instruction& instruction) {
  if (isa<PHINode, SelectInst>(instruction)) {
    return to_vector_of<Use*>(
        make_pointer_range(drop_begin(instruction.operands(), isa<SelectInst>(instruction))));
  }
  if (beforeSignChange(&instruction) || match(&instruction, m_CopySign(m_Value(), m_Value())))
    return {&instruction.getOperandUse(0)};
  return {};
}

// Whether any NaN result is the GPU's canonical one, whatever the bits of the operands.
bool isArithmetic(Instruction& instruction) {
  return instruction.getType()->isFloatTy() && sourcesOf(instruction).empty() &&
         isa<BinaryOperator, IntrinsicInst>(instruction);
}

bool showsBits(const Use& use) {
  const User* user = use.getUser();
  if (match(user, m_CopySign(m_Value(), m_Value()))) {
    // A signed zero that is chosen in place of a value is how subnormals are flushed.
    const bool flushes =
        match(user->getOperand(0), m_AnyZeroFP()) && all_of(user->users(), IsaPred<SelectInst>);
    return use.getOperandNo() == 1 && !flushes;
  }
  if (isa<BitCastInst>(user)) {
    return !all_of(user->users(), [](const User* reader) {
      return cast<Instruction>(reader)->hasMetadata(kAnyNaNMark);
    });
  }
  return isa<StoreInst, AtomicRMWInst, InsertElementInst, FPExtInst>(user);
}

class Canonicalizer {
 public:
  explicit Canonicalizer(Function& function) : function_(function) {}

  void run() {
    findCopies();
    for (Instruction& instruction : instructions(function_)) {
      for (Use& use : instruction.operands())
        if (use->getType()->isFloatingPointTy() && showsBits(use)) shown_.push_back(&use);
    }
    while (!shown_.empty()) correct(*shown_.pop_back_val());
    for (Instruction* instruction : instructionsOf(function_))
      if (isArithmeticMark(instruction)) replace(instruction, instruction->getOperand(0));
  }

 private:
  // The values that may hold a NaN from memory or from an integer, whose bits must stay.
  void findCopies() {
    SmallVector<Instruction*> work;
    for (Instruction& instruction : instructions(function_)) {
      if (!instruction.getType()->isFloatingPointTy()) continue;
      const SmallVector<Use*> sources = sourcesOf(instruction);
      const bool isCopy =
          !instruction.getType()->isFloatTy() ||
          match(&instruction, m_CopySign(m_Value(), m_Value())) ||
          any_of(sources, [](const Use* source) { return match(source->get(), m_NaN()); }) ||
          (sources.empty() && !isArithmetic(instruction));
      if (isCopy && !isNumber(instruction)) work.push_back(&instruction);
    }
    while (!work.empty()) {
      Instruction* copy = work.pop_back_val();
      if (!copies_.insert(copy).second) continue;
      for (Use& use : copy->uses()) {
        auto* user = cast<Instruction>(use.getUser());
        if (isa<PHINode>(user) || is_contained(sourcesOf(*user), &use)) work.push_back(user);
      }
    }
  }

  static bool isNumber(const Instruction& instruction) {
    return isa<SIToFPInst, UIToFPInst>(instruction) ||
           match(&instruction, m_CopySign(m_NonNaN(), m_Value()));
  }

  // Gives the operand the GPU's NaN bits. This is done at the use rather than the definition, so a
  // sum accumulated in a loop is corrected once, after the loop.
  void correct(Use& use) {
    auto* value = dyn_cast<Instruction>(use.get());
    if (!value || isNumber(*value)) return;
    IRBuilder<> builder(placeOf(use));
    Value* corrected = nullptr;
    if (!copies_.contains(value)) {
      corrected = withCanonicalNaN(builder, value);
    } else if (Value* original =
                   isArithmeticMark(value) ? beforeSignChange(value->getOperand(0)) : nullptr) {
      // In double precision, arithmetic hands a NaN on with its sign.
      corrected = builder.CreateSelect(builder.CreateFCmpUNO(original, original), original, value);
      if (auto* select = dyn_cast<SelectInst>(corrected))
        shown_.push_back(&select->getOperandUse(1));
    } else {
      if (seen_.insert(value).second) append_range(shown_, sourcesOf(*value));
      return;
    }
    replaceOperand(use, corrected);
    copies_.insert(corrected);
    seen_.insert(corrected);
  }

  Function& function_;
  SmallPtrSet<const Value*, 32> copies_, seen_;
  SmallVector<Use*> shown_;
};

}  // namespace

void canonicalizeNaNs(KernelIr& kernel) {
  // Gives each loop exits of its own, where its results can be corrected.
  canonicalizeLoops(kernel.function);
  Canonicalizer(kernel.function).run();
}

}  // namespace hostwarp::compiler
