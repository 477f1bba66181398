#include "compiler/source/front_end.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "compiler/device/library.h"
#include "compiler/ptx/inline_ptx.h"
#include "compiler/source/gather.h"
#include "image/program.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

Error lowerStatement(InlinePtx& ptx, CallInst& call) {
  const auto& statement = *cast<InlineAsm>(call.getCalledOperand());
  SmallVector<Type*> outputs;
  if (call.getType()->isStructTy())
    append_range(outputs, call.getType()->subtypes());
  else if (!call.getType()->isVoidTy())
    outputs.push_back(call.getType());

  const SmallVector<Value*> inputs(call.args());
  SmallVector<Value*> tied;
  for (const InlineAsm::ConstraintInfo& operand : statement.ParseConstraints()) {
    if (operand.isIndirect) return createStringError("inline PTX cannot have memory operands");
    if (operand.Type == InlineAsm::isOutput)
      tied.push_back(operand.hasMatchingInput() ? inputs[operand.MatchingInput - outputs.size()]
                                                : nullptr);
  }

  IRBuilder<> builder(&call);
  auto values = ptx.lower(builder, statement.getAsmString(), outputs, inputs, tied);
  if (!values) return values.takeError();
  if (call.getType()->isStructTy()) {
    Value* all = PoisonValue::get(call.getType());
    for (const auto [index, value] : enumerate(*values))
      all = builder.CreateInsertValue(all, value, index);
    call.replaceAllUsesWith(all);
  } else if (!outputs.empty()) {
    call.replaceAllUsesWith(values->front());
  }
  call.eraseFromParent();
  return Error::success();
}

Error lowerInlinePtx(Function& function, const abi::DeviceProfile& device, bool mayFuse) {
  SmallVector<CallInst*> statements;
  for (Instruction& instruction : instructions(function))
    if (auto* call = dyn_cast<CallInst>(&instruction); call && call->isInlineAsm())
      statements.push_back(call);
  if (statements.empty()) return Error::success();

  InlinePtx ptx(function, device, mayFuse);
  for (CallInst* statement : statements)
    if (Error error = lowerStatement(ptx, *statement)) return error;
  return Error::success();
}

// Moves the body into a function without arguments, which reads the parameter buffer instead.
Function& readParametersFromBuffer(Function& stored, const image::KernelDescription& description) {
  Module& module = *stored.getParent();
  IRBuilder<> builder(module.getContext());
  Function* kernel = Function::Create(FunctionType::get(builder.getVoidTy(), false),
                                      GlobalValue::ExternalLinkage, "", module);
  kernel->takeName(&stored);
  kernel->setSubprogram(stored.getSubprogram());
  kernel->splice(kernel->begin(), &stored);

  builder.SetInsertPointPastAllocas(kernel);
  Value* buffer =
      builder.CreateCall(module.getOrInsertFunction("__hw_parameters", builder.getPtrTy()));
  for (const auto [argument, parameter] : zip_equal(stored.args(), description.parameters)) {
    if (argument.use_empty() && !argument.isUsedByMetadata()) continue;
    Value* value =
        builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), buffer, parameter.offset);
    if (!argument.hasByValAttr()) {
      Type* type = argument.getType();
      value = builder.CreateLoad(type->isIntegerTy(1) ? builder.getInt8Ty() : type, value);
      value = builder.CreateTrunc(value, type);
    }
    argument.replaceAllUsesWith(value);
  }
  stored.replaceAllUsesWith(kernel);
  stored.eraseFromParent();
  return *kernel;
}

// A unit declares all of its variables and functions, and the runtime would be asked for each.
void keepOnlyWhatIsUsed(Module& module, const Function& kernel) {
  for (GlobalObject& global : make_early_inc_range(module.global_objects())) {
    if (&global == &kernel) continue;
    global.removeDeadConstantUsers();
    if (!global.isDeclaration()) global.setLinkage(GlobalValue::InternalLinkage);
    if (global.use_empty() && (global.isDeclaration() || isa<GlobalVariable>(global)))
      global.eraseFromParent();
  }
}

}  // namespace

Expected<std::unique_ptr<Module>> lowerSourceKernel(LLVMContext& context,
                                                    const image::Program& program, StringRef kernel,
                                                    bool isChecked,
                                                    function_ref<void(Module&)> instrument) {
  const image::KernelDescription* description = program.kernel(kernel);
  if (!description) return createStringError("the module has no such kernel");
  std::unique_ptr<Module> module;
  if (Error error = gatherKernel(context, program, kernel).moveInto(module)) return error;
  if (instrument) instrument(*module);

  const Function& entry =
      readParametersFromBuffer(*module->getFunction(description->name), *description);
  for (Function& function : *module)
    if (Error error = lowerInlinePtx(function, program.device(), description->mayFuse))
      return error;
  keepOnlyWhatIsUsed(*module, entry);
  linkDeviceLibrary(*module, isChecked);
  return module;
}

}  // namespace hostwarp::compiler
