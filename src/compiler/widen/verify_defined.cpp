#include "compiler/widen/verify_defined.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "compiler/ir/poison.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

bool hasUndefinedPart(const Value* value) {
  const auto* constant = dyn_cast<Constant>(value);
  return constant && (isa<UndefValue>(constant) || constant->containsUndefOrPoisonElement());
}

bool takesUndefined(const Instruction& instruction) {
  if (const auto* shuffle = dyn_cast<ShuffleVectorInst>(&instruction)) {
    const int length = cast<FixedVectorType>(shuffle->getOperand(0)->getType())->getNumElements();
    return any_of(shuffle->getShuffleMask(), [&](int index) {
      return index == PoisonMaskElem || hasUndefinedPart(shuffle->getOperand(index / length));
    });
  }
  // A splat starts by inserting into poison, and then copies only that element.
  const bool startsSplat =
      isa<InsertElementInst>(instruction) && all_of(instruction.users(), [](const User* user) {
        const auto* shuffle = dyn_cast<ShuffleVectorInst>(user);
        return shuffle && all_of(shuffle->getShuffleMask(), [](int index) { return index == 0; });
      });
  return any_of(drop_begin(instruction.operand_values(), startsSplat), hasUndefinedPart);
}

// Flags on scalars are trusted: the widener copies none, and sets them only on its own counters.
bool givesPoison(const Instruction& instruction) {
  const bool hasFlags =
      instruction.getType()->isVectorTy() && instruction.hasPoisonGeneratingAnnotations();
  return (hasFlags || mayGivePoison(instruction)) &&
         !all_of(instruction.users(), IsaPred<FreezeInst>);
}

}  // namespace

Error verifyDefined(const Function& wide) {
  for (const Instruction& instruction : instructions(wide)) {
    if (!takesUndefined(instruction) && !givesPoison(instruction)) continue;
    std::string text;
    raw_string_ostream(text) << instruction;
    return createStringError("a lane may have no value in" + text);
  }
  return Error::success();
}

}  // namespace hostwarp::compiler
