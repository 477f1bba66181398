#include "compiler/source/language/host_pass.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "compiler/source/managed_section.h"

namespace hostwarp::language {
namespace {

using namespace llvm;

// The program's static constructors may launch kernels.
void registerBeforeConstructors(Module& module) {
  constexpr unsigned kEarliestPriority = 101;
  Function* registration = module.getFunction("__cuda_module_ctor");
  if (!registration) return;
  transformGlobalCtors(module, [&](Constant* entry) -> Constant* {
    return entry->getOperand(1) == registration ? nullptr : entry;
  });
  appendToGlobalCtors(module, registration, kEarliestPriority);
}

// On the host, a managed variable is a record: the address that the runtime gave it, or null until
// its module is loaded, and then that module's handle.
class ManagedVariable {
 public:
  explicit ManagedVariable(GlobalVariable& shadow)
      : module_(*shadow.getParent()), builder_(module_.getContext()), shadow_(shadow) {
    auto* type = StructType::get(builder_.getPtrTy(), builder_.getPtrTy());
    record_ = new GlobalVariable(module_, type, false, shadow.getLinkage(),
                                 shadow.isDeclaration() ? nullptr : Constant::getNullValue(type));
    record_->takeName(&shadow);
    record_->setVisibility(shadow.getVisibility());
    record_->setDSOLocal(shadow.isDSOLocal());
    record_->setComdat(shadow.getComdat());
    handle_ = builder_.CreateConstInBoundsGEP2_32(type, record_, 0, 1);
  }

  void replaceShadow() {
    convertUsersOfConstantsToInstructions({&shadow_});
    shadow_.removeDeadConstantUsers();
    Function* getAddress = defineGetAddress();
    while (!shadow_.use_empty()) {
      Use& use = *shadow_.use_begin();
      auto* user = dyn_cast<Instruction>(use.getUser());
      if (!user)
        return module_.getContext().emitError("the address of the managed variable " +
                                              record_->getName() + " is not a constant");
      if (auto* call = dyn_cast<CallInst>(user);
          call && call->getCalledOperand()->getName() == "__cudaRegisterVar") {
        replaceRegistration(*call);
      } else if (auto* phi = dyn_cast<PHINode>(user)) {
        BasicBlock* from = phi->getIncomingBlock(use);
        builder_.SetInsertPoint(from->getTerminator());
        phi->setIncomingValueForBlock(from, builder_.CreateCall(getAddress));
      } else {
        builder_.SetInsertPoint(user);
        use = builder_.CreateCall(getAddress);
      }
    }
    shadow_.eraseFromParent();
  }

 private:
  Function* defineGetAddress() {
    PointerType* pointer = builder_.getPtrTy();
    Function* function = Function::Create(FunctionType::get(pointer, false),
                                          GlobalValue::InternalLinkage, "managed.address", module_);
    const auto newBlock = [&] { return BasicBlock::Create(module_.getContext(), "", function); };
    BasicBlock *entry = newBlock(), *load = newBlock(), *done = newBlock();
    builder_.SetInsertPoint(entry);
    builder_.CreateCondBr(builder_.CreateIsNull(builder_.CreateLoad(pointer, record_)), load, done);
    builder_.SetInsertPoint(load);
    builder_.CreateCall(
        module_.getOrInsertFunction("__cudaInitModule", builder_.getInt8Ty(), pointer),
        builder_.CreateLoad(pointer, handle_));
    builder_.CreateBr(done);
    builder_.SetInsertPoint(done);
    builder_.CreateRet(builder_.CreateLoad(pointer, record_));
    return function;
  }

  // The two functions take the same arguments, but for the second.
  void replaceRegistration(CallInst& call) {
    builder_.SetInsertPoint(&call);
    builder_.CreateStore(call.getArgOperand(0), handle_);
    call.setArgOperand(1, record_);
    call.setCalledFunction(
        module_.getOrInsertFunction("__cudaRegisterManagedVar", call.getFunctionType()));
  }

  Module& module_;
  IRBuilder<> builder_;
  GlobalVariable& shadow_;
  GlobalVariable* record_;
  Value* handle_;
};

struct HostPass : PassInfoMixin<HostPass> {
  static PreservedAnalyses run(Module& module, ModuleAnalysisManager&) {
    registerBeforeConstructors(module);
    for (GlobalVariable& variable : make_early_inc_range(module.globals()))
      if (variable.getSection() == compiler::kManagedSection)
        ManagedVariable(variable).replaceShadow();
    // Only nvlink reads this, and it clashes when one file is compiled twice.
    for (GlobalAlias& alias : make_early_inc_range(module.aliases()))
      if (alias.getName().starts_with("__fatbinwrap")) alias.eraseFromParent();
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

}  // namespace

void addHostPass(PassBuilder& builder) {
  builder.registerPipelineStartEPCallback(
      [](ModulePassManager& passes, OptimizationLevel) { passes.addPass(HostPass()); });
}

}  // namespace hostwarp::language
