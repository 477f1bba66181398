#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "compiler/ir/conventions.h"
#include "compiler/source/precompile/steps.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

constexpr uint64_t kMaxBytes = 128;
constexpr Align kWidestAccess = Align::Constant<16>();

void widen(MemCpyInst& copy) {
  const auto* length = dyn_cast<ConstantInt>(copy.getLength());
  if (!length || length->getZExtValue() > kMaxBytes || copy.isVolatile()) return;
  const uint64_t bytes = length->getZExtValue();
  const Align step = commonAlignment(std::min({copy.getDestAlign().valueOrOne(),
                                               copy.getSourceAlign().valueOrOne(), kWidestAccess}),
                                     bytes);
  if (step < 8) return;

  IRBuilder<> builder(&copy);
  Type* words = FixedVectorType::get(builder.getInt32Ty(), step.value() / 4);
  for (uint64_t i = 0; i < bytes / step.value(); ++i) {
    Value* from = builder.CreateConstInBoundsGEP1_64(words, copy.getRawSource(), i);
    Value* to = builder.CreateConstInBoundsGEP1_64(words, copy.getRawDest(), i);
    builder.CreateAlignedStore(builder.CreateAlignedLoad(words, from, step), to, step);
  }
  copy.eraseFromParent();
}

bool readsRestrictedInput(const LoadInst& load) {
  SmallVector<const Value*> objects;
  getUnderlyingObjects(load.getPointerOperand(), objects);
  return all_of(objects, [](const Value* object) {
    const auto* parameter = dyn_cast<Argument>(object);
    return parameter && parameter->getParent()->getCallingConv() == CallingConv::PTX_Kernel &&
           (parameter->hasNoAliasAttr() || parameter->hasAttribute(kRestrictMark)) &&
           parameter->onlyReadsMemory() && !parameter->hasByValAttr();
  });
}

}  // namespace

void markReadOnlyLoads(Module& module) {
  for (Function& function : module) {
    for (Instruction& instruction : instructions(function)) {
      auto* load = dyn_cast<LoadInst>(&instruction);
      if (!load || !load->isSimple() ||
          !(load->getType()->isIntOrIntVectorTy() || load->getType()->isFPOrFPVectorTy()))
        continue;
      if (load->hasMetadata(LLVMContext::MD_invariant_load) || readsRestrictedInput(*load))
        load->setMetadata(kReadOnlyMark, MDNode::get(module.getContext(), {}));
    }
  }
}

void widenCopies(Module& module) {
  for (Function& function : module)
    for (Instruction& instruction : make_early_inc_range(instructions(function)))
      if (auto* copy = dyn_cast<MemCpyInst>(&instruction)) widen(*copy);
}

void demandOnlyAccessAlignment(Module& module) {
  for (Function& function : module) {
    for (Instruction& access : instructions(function)) {
      if (!isa<LoadInst, StoreInst>(access)) continue;
      const uint64_t bytes = module.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
      const Align demanded = commonAlignment(kWidestAccess, bytes);
      setLoadStoreAlignment(&access, std::min(getLoadStoreAlignment(&access), demanded));
    }
  }
}

}  // namespace hostwarp::compiler
