#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/KnownBits.h>

#include "compiler/source/precompile/ptx_forms.h"
#include "compiler/source/precompile/steps.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

CallInst* emitPtx(IRBuilder<>& builder, const Twine& ptx, Type* result, ArrayRef<Value*> inputs,
                  MemoryEffects effects = MemoryEffects::none()) {
  const unsigned outputs =
      result->isStructTy() ? result->getStructNumElements() : !result->isVoidTy();
  SmallVector<StringRef> constraints(outputs, "=r");
  constraints.append(inputs.size(), "r");
  const auto types = to_vector(map_range(inputs, [](Value* input) { return input->getType(); }));
  const bool isPure = effects.doesNotAccessMemory();
  CallInst* call = builder.CreateCall(InlineAsm::get(FunctionType::get(result, types, false),
                                                     ptx.str(), join(constraints, ","), !isPure),
                                      inputs);
  call->setMemoryEffects(effects);
  call->setDoesNotThrow();
  if (isPure) call->addFnAttr(Attribute::WillReturn);
  return call;
}

void replace(Instruction& old, Value* value) {
  old.replaceAllUsesWith(value);
  old.eraseFromParent();
}

void translateCall(CallInst& call, const std::string& ptx) {
  IRBuilder<> builder(&call);
  SmallVector<Value*> inputs(call.args());
  for (Value*& input : inputs)
    if (input->getType()->isPointerTy() &&
        input->getType()->getPointerAddressSpace() != kGenericSpace)
      input = builder.CreatePtrToInt(input, builder.getInt64Ty());
  CallInst* statement = emitPtx(builder, ptx, call.getType(), inputs, call.getMemoryEffects());
  if (call.isConvergent()) statement->setConvergent();
  replace(call, statement);
}

// The GPU saturates. To fewer than 32 bits, it converts to 32 and truncates.
void translateConversion(CastInst& conversion) {
  Value* input = conversion.getOperand(0);
  const unsigned bits = std::max(32u, conversion.getType()->getScalarSizeInBits());
  if (bits > 64 || conversion.getType()->isVectorTy()) return;
  IRBuilder<> builder(&conversion);
  Value* whole =
      emitPtx(builder,
              Twine(isa<FPToSIInst>(conversion) ? "cvt.rzi.s" : "cvt.rzi.u") + Twine(bits) + ".f" +
                  Twine(input->getType()->getScalarSizeInBits()) + " $0, $1;",
              builder.getIntNTy(bits), {input});
  replace(conversion, builder.CreateTrunc(whole, conversion.getType()));
}

// The GPU shifts every bit out, and programs count on `(1 << 32) - 1` being a full mask.
void translateShift(Instruction& shift) {
  Type* type = shift.getType();
  const unsigned bits = type->getScalarSizeInBits();
  if ((!type->isIntegerTy(32) && !type->isIntegerTy(64)) ||
      computeKnownBits(shift.getOperand(1), shift.getDataLayout()).getMaxValue().ult(bits))
    return;
  const char* opcode = shift.getOpcode() == Instruction::Shl    ? "shl.b"
                       : shift.getOpcode() == Instruction::LShr ? "shr.u"
                                                                : "shr.s";
  IRBuilder<> builder(&shift);
  replace(shift, emitPtx(builder, opcode + Twine(bits) + " $0, $1, $2;", type,
                         {shift.getOperand(0),
                          builder.CreateTrunc(shift.getOperand(1), builder.getInt32Ty())}));
}

}  // namespace

void declareInstructionsPure(Module& module) {
  for (Function& function : module) {
    if (!function.isDeclaration() || function.isIntrinsic() || !ptxFormOf(function, false))
      continue;
    function.setDoesNotAccessMemory();
    function.setNotConvergent();
    for (const auto attribute :
         {Attribute::Speculatable, Attribute::WillReturn, Attribute::NoUnwind, Attribute::NoSync})
      function.addFnAttr(attribute);
    for (User* user : function.users())
      if (auto* call = dyn_cast<CallInst>(user)) call->setNotConvergent();
  }
}

Error translateToPtx(Module& module, const SourceOptions& options) {
  for (Function& function : make_early_inc_range(module)) {
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
      if (isa<FPToSIInst, FPToUIInst>(instruction))
        translateConversion(cast<CastInst>(instruction));
      else if (instruction.isShift())
        translateShift(instruction);
    }
    if (!function.isDeclaration() || function.use_empty()) continue;

    const std::optional<std::string> ptx = ptxFormOf(function, options.flushSubnormals);
    if (!ptx && function.isTargetIntrinsic())
      return createStringError("the intrinsic " + function.getName() +
                               " is not supported; write it as inline PTX");
    if (!ptx) continue;
    for (User* user : make_early_inc_range(function.users()))
      if (auto* call = dyn_cast<CallInst>(user)) translateCall(*call, *ptx);
    if (function.use_empty()) function.eraseFromParent();
  }
  return Error::success();
}

}  // namespace hostwarp::compiler
