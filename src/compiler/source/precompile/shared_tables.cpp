#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>

#include "compiler/ir/conventions.h"
#include "compiler/ir/instructions.h"
#include "compiler/source/precompile/steps.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

bool holdsSharedAddress(const Value* value) {
  if (const auto* global = dyn_cast<GlobalValue>(value))
    return global->getAddressSpace() == kSharedSpace;
  return any_of(cast<Constant>(value)->operand_values(), holdsSharedAddress);
}

}  // namespace

void copySharedTables(Module& module) {
  for (GlobalVariable& table : make_early_inc_range(module.globals())) {
    if (!table.hasLocalLinkage() || !table.isConstant() ||
        !holdsSharedAddress(table.getInitializer()))
      continue;
    convertUsersOfConstantsToInstructions({&table});
    DenseMap<Function*, Value*> copies;
    replaceEachUse(&table, [&](Instruction* place) {
      Value*& copy = copies[place->getFunction()];
      if (copy) return copy;
      IRBuilder<> builder(&place->getFunction()->getEntryBlock().front());
      AllocaInst* array = builder.CreateAlloca(table.getValueType());
      array->setAlignment(std::max(array->getAlign(), table.getAlign().valueOrOne()));
      builder.CreateStore(table.getInitializer(), array);
      return copy = builder.CreateAddrSpaceCast(array, table.getType());
    });
    if (table.use_empty()) table.eraseFromParent();
  }
}

}  // namespace hostwarp::compiler
