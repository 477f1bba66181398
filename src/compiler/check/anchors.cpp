#include <map>

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/check/passes.h"
#include "compiler/ir/conventions.h"
#include "compiler/ir/instructions.h"
#include "compiler/ir/primitives.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;
using namespace PatternMatch;
using abi::Site;

Value* anchor(IRBuilderBase& builder, Value* address, uint32_t object) {
  return callPrimitive(builder, Primitive::Anchor, address->getType(),
                       {address, builder.getInt32(object)});
}

// "tile" for a variable that is declared in a function as `tile`.
std::string sourceNameOf(const GlobalVariable& variable) {
  StringRef symbol = variable.getName();
  symbol.consume_front("shared.");
  const std::string name = demangle(symbol.split('.').first);
  const size_t scope = name.rfind("::");
  return scope == std::string::npos ? name : name.substr(scope + 2);
}

void splitDepot(KernelIr& kernel, AllocaInst& depot) {
  std::map<uint64_t, SmallVector<Instruction*>> byOffset;
  for (User* address : depot.users()) {
    if (!isa<PtrToIntInst>(address)) continue;
    for (User* user : address->users()) {
      if (uint64_t offset = 0; match(user, m_Add(m_Specific(address), m_ConstantInt(offset))) &&
                               cast<Instruction>(user)->hasMetadata(kArrayStartMark)) {
        byOffset[offset].push_back(cast<Instruction>(user));
      }
    }
  }
  if (byOffset.size() < 2) return;

  uint64_t end = *depot.getAllocationSize(depot.getDataLayout());
  for (const auto& [offset, sums] : reverse(byOffset)) {
    if (offset >= end) continue;
    const Site object{abi::KernelEvent::Object, Site::kLocal, static_cast<uint32_t>(end - offset)};
    const uint32_t number = kernel.sites.add(object, {});
    for (Instruction* sum : sums) {
      IRBuilder<> builder(sum->getNextNode());
      Value* anchored = anchor(builder, sum, number);
      sum->replaceUsesWithIf(anchored, [&](Use& use) { return use.getUser() != anchored; });
    }
    end = offset;
  }
}

}  // namespace

Value* anchorSharedArray(KernelIr& kernel, IRBuilderBase& builder, const GlobalVariable& variable,
                         uint32_t start, Value* address) {
  if (kernel.variant.checks == abi::Checks::None) return address;
  const uint32_t bytes = kernel.function.getDataLayout().getTypeAllocSize(variable.getValueType());
  const Site object{.event = abi::KernelEvent::Object,
                    .flags = Site::kShared | (bytes ? 0U : Site::kDynamic),
                    .bytes = bytes,
                    .start = start};
  return anchor(builder, address, kernel.sites.add(object, {}, sourceNameOf(variable)));
}

void anchorLocalArrays(KernelIr& kernel) {
  if (kernel.variant.checks == abi::Checks::None) return;
  for (AllocaInst* alloca : instructionsOf<AllocaInst>(kernel.function))
    splitDepot(kernel, *alloca);
}

}  // namespace hostwarp::compiler
