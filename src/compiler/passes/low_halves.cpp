#include "compiler/passes/low_halves.h"

#include <llvm/IR/PatternMatch.h>

namespace hostwarp::compiler {

using namespace llvm;
using namespace PatternMatch;

Value* LowHalves::of(Value* wide, IRBuilder<>& builder, unsigned depth) {
  auto* instruction = dyn_cast<Instruction>(wide);
  if (!instruction) return builder.CreateTrunc(wide, builder.getInt32Ty());
  if (Value* known = known_.lookup(wide)) return known;
  Value* low = derive(*instruction, depth);
  return known_[wide] = low;
}

Value* LowHalves::derive(Instruction& wide, unsigned depth) {
  constexpr unsigned kDeepest = 8;
  IRBuilder<> builder(wide.getParent(), *wide.getInsertionPointAfterDef());
  builder.SetCurrentDebugLocation(wide.getDebugLoc());
  Type* type = builder.getInt32Ty();
  if (isa<ZExtInst, SExtInst>(wide))
    return builder.CreateIntCast(wide.getOperand(0), type, isa<SExtInst>(wide));

  const auto operand = [&](unsigned index) {
    return of(wide.getOperand(index), builder, depth + 1);
  };
  uint64_t count = 0;
  if (depth < kDeepest && match(&wide, m_Shl(m_Value(), m_ConstantInt(count))))
    return count < 32 ? builder.CreateShl(operand(0), count) : builder.getInt32(0);
  if (depth < kDeepest &&
      is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul}, wide.getOpcode())) {
    Value* left = operand(0);
    return builder.CreateBinOp(cast<BinaryOperator>(wide).getOpcode(), left, operand(1));
  }
  return builder.CreateTrunc(&wide, type);
}

}  // namespace hostwarp::compiler
