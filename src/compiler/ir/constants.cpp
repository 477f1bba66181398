#include "compiler/ir/constants.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/NoFolder.h>

#include "compiler/ir/instructions.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

bool isData(const Value* value) {
  return isa<ConstantData>(value) ||
         (isa<ConstantAggregate>(value) && all_of(cast<Constant>(value)->operand_values(), isData));
}

Value* expand(Value* value, IRBuilder<NoFolder>& builder) {
  if (const auto* expression = dyn_cast<ConstantExpr>(value)) {
    Instruction* expanded = expression->getAsInstruction();
    for (Use& operand : expanded->operands()) operand = expand(operand, builder);
    return builder.Insert(expanded);
  }
  if (!isa<ConstantAggregate>(value) || isData(value)) return value;
  Value* whole = PoisonValue::get(value->getType());
  for (const Use& operand : cast<Constant>(value)->operands()) {
    Value* part = expand(operand, builder);
    whole = value->getType()->isVectorTy()
                ? builder.CreateInsertElement(whole, part, operand.getOperandNo())
                : builder.CreateInsertValue(whole, part, operand.getOperandNo());
  }
  return whole;
}

}  // namespace

void expandConstants(Function& function) {
  for (Instruction* user : instructionsOf(function)) {
    for (Use& operand : user->operands()) {
      if (!isa<ConstantExpr, ConstantAggregate>(operand)) continue;
      IRBuilder<NoFolder> builder(placeOf(operand));
      replaceOperand(operand, expand(operand, builder));
    }
  }
}

}  // namespace hostwarp::compiler
