#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/instructions.h"
#include "compiler/ir/primitives.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

constexpr uint32_t kMostLocalBytes = 512 << 10;

// The intrinsics that become x86 instructions, not library calls.
constexpr Intrinsic::ID kIntrinsics[] = {
    Intrinsic::abs,
    Intrinsic::bitreverse,
    Intrinsic::bswap,
    Intrinsic::ceil,
    Intrinsic::copysign,
    Intrinsic::ctlz,
    Intrinsic::ctpop,
    Intrinsic::cttz,
    Intrinsic::fabs,
    Intrinsic::floor,
    Intrinsic::fma,
    Intrinsic::fshl,
    Intrinsic::fshr,
    Intrinsic::is_fpclass,
    Intrinsic::maximum,
    Intrinsic::minimum,
    Intrinsic::nearbyint,
    Intrinsic::rint,
    Intrinsic::round,
    Intrinsic::roundeven,
    Intrinsic::sadd_sat,
    Intrinsic::sadd_with_overflow,
    Intrinsic::scmp,
    Intrinsic::smax,
    Intrinsic::smin,
    Intrinsic::smul_with_overflow,
    Intrinsic::sqrt,
    Intrinsic::ssub_sat,
    Intrinsic::ssub_with_overflow,
    Intrinsic::trunc,
    Intrinsic::uadd_sat,
    Intrinsic::uadd_with_overflow,
    Intrinsic::ucmp,
    Intrinsic::umax,
    Intrinsic::umin,
    Intrinsic::umul_with_overflow,
    Intrinsic::usub_sat,
    Intrinsic::usub_with_overflow,
};

bool isComposite(const Value* value) {
  return value->getType()->isVectorTy() || value->getType()->isAggregateType();
}

// Whether a constant contains an expression or a global's address, which the widener cannot
// compute. An inttoptr of a plain number does not count.
bool hidesAddress(const Value* value) {
  const auto* expression = dyn_cast<ConstantExpr>(value);
  if (isa<ConstantAggregate>(value) ||
      (expression && expression->getOpcode() == Instruction::IntToPtr))
    return any_of(cast<Constant>(value)->operand_values(), hidesAddress);
  return isa<ConstantExpr, GlobalValue>(value);
}

bool isSupported(const Instruction& instruction) {
  if (any_of(instruction.operand_values(), hidesAddress)) return false;
  if (instruction.getType()->getScalarType()->isBFloatTy()) return false;
  if (isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst, FenceInst>(instruction))
    return true;
  if (isa<ExtractValueInst>(instruction)) {
    return isa<CallInst, AtomicCmpXchgInst>(instruction.getOperand(0));
  }
  if (isa<ExtractElementInst>(instruction)) {
    return isa<LoadInst, AtomicRMWInst>(instruction.getOperand(0)) &&
           isa<Constant>(instruction.getOperand(1));
  }
  if (isa<InsertElementInst>(instruction)) return isa<Constant>(instruction.getOperand(2));
  return !isComposite(&instruction) && instruction.getOpcode() != Instruction::FRem &&
         isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst, PHINode, FreezeInst,
             BranchInst, SwitchInst, ReturnInst, UnreachableInst>(instruction);
}

}  // namespace

Error checkSupported(const KernelIr& kernel) {
  if (kernel.localBytes > kMostLocalBytes) {
    return createStringError(Twine("each thread needs ") + Twine(kernel.localBytes) +
                             " bytes of local memory; the limit is " + Twine(kMostLocalBytes));
  }
  for (const Instruction& instruction : instructions(kernel.function)) {
    if (const auto* call = dyn_cast<CallInst>(&instruction)) {
      if (primitiveOf(call) != Primitive::None ||
          is_contained(kIntrinsics, call->getIntrinsicID())) {
        continue;
      }
      if (call->isInlineAsm()) return createStringError("it holds assembly that is not PTX");
      const auto* callee = dyn_cast<Function>(call->getCalledOperand());
      return createStringError("it calls " + demangle(callee->getName()) +
                               (callee->isIntrinsic() ? ", which is not supported"
                                                      : ", which is not defined with that type"));
    }
    if (!isSupported(instruction)) {
      std::string text;
      raw_string_ostream(text) << instruction;
      return createStringError("it holds an operation that is not supported:" + text);
    }
  }
  return Error::success();
}

}  // namespace hostwarp::compiler
