#include "compiler/widen/widen.h"

#include <llvm/IR/Module.h>

#include "compiler/codegen/target.h"
#include "compiler/ir/flushing.h"
#include "compiler/widen/debugger.h"
#include "compiler/widen/drivers.h"
#include "compiler/widen/streaming.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

// The entry point takes the kernel's name and source position, for profilers and debuggers.
Function& createEntryPoint(Function& kernel, bool isLockstep) {
  IRBuilder<> builder(kernel.getContext());
  SmallVector<Type*> parameters{builder.getPtrTy()};
  parameters.append(isLockstep ? 1 : 3, builder.getInt32Ty());
  Function* function = Function::Create(FunctionType::get(builder.getVoidTy(), parameters, false),
                                        GlobalValue::InternalLinkage, "", kernel.getParent());
  function->takeName(&kernel);
  function->setSubprogram(kernel.getSubprogram());
  function->setDoesNotThrow();
  function->setUWTableKind(UWTableKind::Async);
  function->addFnAttr(Attribute::NullPointerIsValid);
  if (kernel.hasFnAttribute(kDenormalAttribute))
    function->addFnAttr(kernel.getFnAttribute(kDenormalAttribute));
  return *function;
}

void removeScalarCode(Function& entryPoint) {
  Module& module = *entryPoint.getParent();
  for (Function& function : module) {
    if (&function != &entryPoint && !function.isDeclaration()) function.deleteBody();
  }
  for (const char* list : {"llvm.used", "llvm.compiler.used"}) {
    if (GlobalVariable* variable = module.getNamedGlobal(list)) variable->eraseFromParent();
  }
  for (GlobalValue* global : to_vector(make_pointer_range(module.global_values()))) {
    global->removeDeadConstantUsers();
    if (global != &entryPoint && global->use_empty()) {
      global->eraseFromParent();
    } else if (auto* table = dyn_cast<GlobalVariable>(global); table && table->hasInitializer()) {
      table->setLinkage(GlobalValue::PrivateLinkage);
      table->setComdat(nullptr);
    }
  }
}

GlobalVariable* defineConstant(Module& module, Constant* value) {
  return new GlobalVariable(module, value->getType(), true, GlobalValue::PrivateLinkage, value);
}

Constant* describeStrides(Module& module, ArrayRef<abi::Stride> found) {
  if (found.empty()) return Constant::getNullValue(PointerType::getUnqual(module.getContext()));
  abi::Strides strides;
  copy(found, strides.list);
  const ArrayRef bytes(reinterpret_cast<const uint8_t*>(&strides), sizeof strides);
  GlobalVariable* table =
      defineConstant(module, ConstantDataArray::get(module.getContext(), bytes));
  table->setAlignment(Align::Of<abi::Strides>());
  return table;
}

// The fields are in the order of abi::Code and abi::LoadedKernel.
void describe(Function& entryPoint, const KernelIr& kernel, const abi::Code& code,
              const KernelPlan& plan) {
  const bool isLockstep = plan.isLockstep;
  Module& module = *entryPoint.getParent();
  IRBuilder<> builder(module.getContext());
  Constant* none = Constant::getNullValue(builder.getPtrTy());
  GlobalVariable* nativeFrame = defineConstant(module, builder.getInt64(0));
  nativeFrame->setName(kNativeFrameVariable);
  Constant* codeValue = ConstantStruct::getAnon(
      {isLockstep ? &entryPoint : none, isLockstep ? none : &entryPoint, nativeFrame,
       builder.getInt32(code.frameBytes), builder.getInt32(code.sharedBytes),
       builder.getInt32(code.localBytes), builder.getInt32(code.usesStack),
       builder.getInt32(code.stackBytes), builder.getInt32(code.yields),
       builder.getInt32(code.needsWarpSlots), builder.getInt32(code.sharedGranule)});
  SmallVector<Constant*> names;
  for (const std::string& name : kernel.symbols) {
    names.push_back(
        defineConstant(module, ConstantDataArray::getString(module.getContext(), name)));
  }
  Constant* nameArray = ConstantArray::get(ArrayType::get(builder.getPtrTy(), names.size()), names);
  GlobalVariable* sites = defineConstant(
      module, ConstantDataArray::getString(module.getContext(), kernel.sites.bytes()));
  sites->setAlignment(Align::Of<abi::Site>());
  GlobalVariable* exported = defineConstant(
      module,
      ConstantStruct::getAnon(
          {defineConstant(module, codeValue), defineConstant(module, nameArray),
           builder.getInt32(names.size()), builder.getInt32(kernel.sites.size()), sites,
           describeStrides(module, plan.strides), builder.getInt32(kernel.needsSeparateArrays),
           builder.getInt32(kernel.counterCount),
           defineConstant(module,
                          ConstantDataArray::getString(module.getContext(), kernel.coverageMap))}));
  exported->setLinkage(GlobalValue::ExternalLinkage);
  // The kernel itself may be called kKernelSymbol.
  if (entryPoint.getName() == abi::kKernelSymbol) entryPoint.setName("kernel");
  exported->setName(abi::kKernelSymbol);
}

}  // namespace

Function& widen(const KernelIr& kernel, KernelPlan plan, VectorUnit unit) {
  Function& function = createEntryPoint(kernel.function, plan.isLockstep);
  LaneBuilder builder(function, plan.geometry(), unit);
  builder.SetInsertPoint(builder.newBlock("entry"));
  Environment environment(function, builder, kernel.variant, kernel.sharedBytes, kernel.cpuFlushes);
  environment.setKernelMode(true);
  BasicBlock* start = builder.newBlock();
  builder.CreateBr(start);
  builder.SetInsertPoint(start);
  Frame frame(plan, builder, environment, kernel.tileRegisters);
  (plan.isLockstep ? emitRunBlocks : emitStep)(plan, builder, environment, frame);
  if (kernel.streamsStores) finishStreaming(builder);
  environment.setKernelMode(false);
  builder.CreateRetVoid();
  declareVariables(kernel, builder, environment);

  const uint64_t threads = kernel.variant.block.volume();
  const uint64_t gangs =
      divideCeil(threads ? threads : abi::kMaxBlockThreads, plan.geometry().width);
  const abi::Code code{
      .frameBytes = static_cast<uint32_t>(alignTo(gangs * frame.bytesPerGang(), 64)),
      .sharedBytes = kernel.sharedBytes,
      .localBytes = static_cast<uint32_t>(kernel.localBytes),
      .usesStack = kernel.usesStack,
      .stackBytes = static_cast<uint32_t>(kernel.frameBytesOfSubroutines),
      .yields = plan.regions.yields,
      .needsWarpSlots = plan.needsWarpSlots,
      .sharedGranule = kernel.sharedGranule};
  plan.orders.clear();
  removeScalarCode(function);
  describe(function, kernel, code, plan);
  return function;
}

}  // namespace hostwarp::compiler
