#include "compiler/source/gather.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>

#include "compiler/ir/conventions.h"
#include "compiler/source/stored_ir.h"
#include "image/container.h"
#include "image/program.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

class Gatherer {
 public:
  Gatherer(LLVMContext& context, const image::Program& program)
      : context_(context), program_(program), units_(program.units().size()) {}

  Expected<std::unique_ptr<Module>> gather(StringRef kernel) {
    if (Error error = reach(kernel).takeError()) return error;
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
    for (size_t next = 0; next < reached_.size(); ++next)
      if (Error error = reachCalleesOf(*reached_[next])) return error;

    std::unique_ptr<Module> linked;
    for (std::unique_ptr<Module>& unit : units_) {
      if (!unit) continue;
      for (Function& function : *unit)
        if (!reached_.contains(&function)) function.deleteBody();
      if (Error error = unit->materializeAll()) return error;
      if (!linked)
        linked = std::move(unit);
      else if (Linker::linkModules(*linked, std::move(unit)))
        return createStringError("its units cannot be linked");
    }
    return linked;
  }

 private:
  Error load(size_t index) {
    if (units_[index]) return Error::success();
    const StringRef bitcode = image::bitcodeOf(*program_.units()[index]);
    if (Error error = getLazyBitcodeModule({bitcode, "unit"}, context_).moveInto(units_[index]))
      return error;
    for (GlobalObject& global : units_[index]->global_objects()) {
      const image::Symbol* symbol = program_.resolve(index, global.getName());
      if (!symbol) continue;
      global.setName(symbol->name);
      // Of the variables, only shared ones are defined here, and units may repeat those.
      const bool mayRepeat = isa<GlobalVariable>(global) && !global.isDeclaration();
      global.setLinkage(mayRepeat ? GlobalValue::LinkOnceODRLinkage : GlobalValue::ExternalLinkage);
    }
    return Error::success();
  }

  // The definition that won the linking, or null for a system function.
  Expected<Function*> reach(StringRef name) {
    const image::Symbol* symbol = program_.find(name);
    if (!symbol) return nullptr;
    if (Error error = load(symbol->unit)) return error;
    Function* function = units_[symbol->unit]->getFunction(symbol->name);
    if (function) reached_.insert(function);
    return function;
  }

  Error reachCalleesOf(Function& function) {
    if (Error error = function.materialize()) return error;
    for (const Instruction& instruction : instructions(function)) {
      const auto* call = dyn_cast<CallBase>(&instruction);
      if (!call || call->isInlineAsm()) continue;
      const auto* callee = dyn_cast<Function>(call->getCalledOperand());
      if (Error error =
              callee ? reach(callee->getName()).takeError() : reachTargets(call->getFunctionType()))
        return error;
    }
    return Error::success();
  }

  // Reaches every address-taken function of this type, because any kernel of the program may have
  // left a pointer to it in memory.
  Error reachTargets(FunctionType* type) {
    if (!calledTypes_.insert(type).second) return Error::success();
    for (size_t index = 0; index < units_.size(); ++index) {
      if (Error error = load(index)) return error;
      for (const Function& candidate : *units_[index]) {
        if (!candidate.hasFnAttribute(kAddressTakenAttribute) ||
            candidate.getCallingConv() == CallingConv::PTX_Kernel ||
            !looksAlike(candidate.getFunctionType(), type))
          continue;
        Expected<Function*> target = reach(candidate.getName());
        if (!target) return target.takeError();
        if (*target) (*target)->addFnAttr(kIndirectTargetMark);
      }
    }
    return Error::success();
  }

  // Until they are linked, each unit has its own copy of a struct type.
  static bool looksAlike(const FunctionType* a, const FunctionType* b) {
    return equal(a->subtypes(), b->subtypes(), [](const Type* left, const Type* right) {
      return left == right || (left->isStructTy() && right->isStructTy());
    });
  }

  LLVMContext& context_;
  const image::Program& program_;
  std::vector<std::unique_ptr<Module>> units_;  // Null until needed.
  SetVector<Function*> reached_;
  SmallPtrSet<FunctionType*, 4> calledTypes_;
};

}  // namespace

Expected<std::unique_ptr<Module>> gatherKernel(LLVMContext& context, const image::Program& program,
                                               StringRef kernel) {
  return Gatherer(context, program).gather(kernel);
}

}  // namespace hostwarp::compiler
