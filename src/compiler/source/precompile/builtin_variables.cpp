#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>

#include "compiler/source/precompile/steps.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

struct Builtin {
  const char* variable;
  const char* specialRegister;
};
constexpr Builtin kBuiltins[] = {
    {"threadIdx", "tid"}, {"blockIdx", "ctaid"}, {"blockDim", "ntid"}, {"gridDim", "nctaid"}};
constexpr const char* kAxes[] = {"x", "y", "z"};

void showToDebugger(AllocaInst& copy, const Builtin& builtin, DISubprogram& scope) {
  DIBuilder debug(*copy.getModule(), false, scope.getUnit());
  DIType* axisType = debug.createBasicType("unsigned int", 32, dwarf::DW_ATE_unsigned);
  SmallVector<Metadata*> members;
  for (const char* axis : kAxes)
    members.push_back(debug.createMemberType(nullptr, axis, nullptr, 0, 32, 0, 32 * members.size(),
                                             DINode::FlagZero, axisType));
  DIType* type = debug.createStructType(nullptr, "uint3", nullptr, 0, 96, 0, DINode::FlagZero,
                                        nullptr, debug.getOrCreateArray(members));
  debug.insertDeclare(
      &copy,
      debug.createAutoVariable(&scope, builtin.variable, scope.getFile(), scope.getLine(), type),
      debug.createExpression(), DILocation::get(copy.getContext(), scope.getLine(), 0, &scope),
      std::next(copy.getIterator()));
}

AllocaInst* makeCopy(Function& function, const Builtin& builtin) {
  IRBuilder<> builder(&function.getEntryBlock(), function.getEntryBlock().begin());
  Type* word = builder.getInt32Ty();
  AllocaInst* copy = builder.CreateAlloca(ArrayType::get(word, std::size(kAxes)));
  builder.SetInsertPointPastAllocas(&function);
  builder.SetCurrentDebugLocation({});
  for (const auto [index, axis] : enumerate(kAxes)) {
    const Intrinsic::ID read = Intrinsic::lookupIntrinsicID(
        ("llvm.nvvm.read.ptx.sreg." + Twine(builtin.specialRegister) + "." + axis).str());
    builder.CreateStore(builder.CreateIntrinsic(read, {}),
                        builder.CreateConstInBoundsGEP1_32(word, copy, index));
  }
  return copy;
}

}  // namespace

void readBuiltinVariables(Module& module, const SourceOptions& options) {
  for (const Builtin& builtin : kBuiltins) {
    DenseMap<Function*, AllocaInst*> copies;
    const auto copyIn = [&](Function* function) {
      AllocaInst*& copy = copies[function];
      return copy ? copy : copy = makeCopy(*function, builtin);
    };

    for (Function& function : module)
      if (options.debug && function.getSubprogram() && !function.isDeclaration() &&
          !function.hasFnAttribute(Attribute::AlwaysInline))
        showToDebugger(*copyIn(&function), builtin, *function.getSubprogram());

    GlobalVariable* variable = module.getNamedGlobal(builtin.variable);
    if (!variable || !variable->isDeclaration()) continue;
    // Clang reaches a variable only through a cast to the generic space.
    convertUsersOfConstantsToInstructions({variable});
    for (User* user : make_early_inc_range(variable->users())) {
      if (auto* cast = dyn_cast<AddrSpaceCastInst>(user)) {
        cast->replaceAllUsesWith(copyIn(cast->getFunction()));
        cast->eraseFromParent();
      }
    }
  }
}

}  // namespace hostwarp::compiler
