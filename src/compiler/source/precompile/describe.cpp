#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

#include "compiler/ir/conventions.h"
#include "compiler/source/managed_section.h"
#include "compiler/source/precompile/steps.h"
#include "compiler/source/stored_ir.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

image::ContainerEntry entryFor(const GlobalObject& global, image::SymbolKind kind) {
  return {.name = global.getName().str(),
          .kind = kind,
          .linkage = global.hasLocalLinkage()   ? image::Linkage::Local
                     : global.isWeakForLinker() ? image::Linkage::Weak
                                                : image::Linkage::Visible};
}

// Lays a constant out as a variable's initial bytes and relocations.
class InitialValue {
 public:
  InitialValue(image::Variable& variable, const DataLayout& layout)
      : variable_(variable), layout_(layout) {}

  // False if a module cannot represent the value.
  bool write(const Constant* value, uint64_t offset) {
    if (value->isNullValue() || isa<UndefValue>(value)) return true;
    if (const auto* data = dyn_cast<ConstantDataSequential>(value))
      return put(data->getRawDataValues(), offset);
    if (const auto* integer = dyn_cast<ConstantInt>(value)) return put(integer->getValue(), offset);
    if (const auto* real = dyn_cast<ConstantFP>(value))
      return put(real->getValueAPF().bitcastToAPInt(), offset);
    if (isa<ConstantAggregate>(value)) {
      auto* record = dyn_cast<StructType>(value->getType());
      return all_of(value->operands(), [&](const Use& part) {
        const unsigned index = part.getOperandNo();
        return write(cast<Constant>(part),
                     offset + (record ? layout_.getStructLayout(record)->getElementOffset(index)
                                      : layout_.getTypeAllocSize(part->getType()) * index));
      });
    }
    const unsigned opcode = Operator::getOpcode(value);
    if (opcode == Instruction::IntToPtr || opcode == Instruction::PtrToInt)
      return write(cast<Constant>(value->getOperand(0)), offset);
    if (!value->getType()->isPointerTy()) return false;

    APInt addend(64, 0);
    auto* target =
        dyn_cast<GlobalObject>(value->stripAndAccumulateConstantOffsets(layout_, addend, true));
    if (!target || target->getAddressSpace() == kSharedSpace) return false;
    variable_.relocations.push_back({offset, target->getName().str(), addend.getSExtValue()});
    return true;
  }

 private:
  bool put(StringRef bytes, uint64_t offset) {
    variable_.initialBytes.resize(offset);  // Parts come in order.
    variable_.initialBytes += bytes;
    return true;
  }
  bool put(const APInt& bits, uint64_t offset) {
    return put(
        {reinterpret_cast<const char*>(bits.getRawData()), divideCeil(bits.getBitWidth(), 8)},
        offset);
  }

  image::Variable& variable_;
  const DataLayout& layout_;
};

bool isOnlyLoaded(const Value& address) {
  return all_of(address.users(), [](const User* user) {
    return isa<LoadInst>(user) ||
           (isa<GEPOperator, AddrSpaceCastOperator>(user) && isOnlyLoaded(*user));
  });
}

// Nothing but the kernel's own code needs its address, so the back end may keep it with that code.
bool isPrivateTable(const GlobalVariable& variable) {
  return variable.hasLocalLinkage() && variable.isConstant() &&
         !variable.isExternallyInitialized() && !variable.getInitializer()->needsRelocation() &&
         isOnlyLoaded(variable);
}

SmallVector<uint32_t> numbersIn(const Function& kernel, StringRef attribute) {
  SmallVector<uint32_t> numbers;
  for (const StringRef text : split(kernel.getFnAttribute(attribute).getValueAsString(), ','))
    if (uint32_t number; to_integer(text, number)) numbers.push_back(number);
  return numbers;
}

image::KernelDescription describeKernel(const Function& function, const SourceOptions& options) {
  const DataLayout& layout = function.getDataLayout();
  image::KernelDescription kernel{.target = options.target,
                                  .mayFuse = !options.assembler.neverFuses};
  for (const Argument& argument : function.args()) {
    Type* type = argument.hasByValAttr() ? argument.getParamByValType() : argument.getType();
    const MaybeAlign stated = argument.hasByValAttr() ? argument.getParamAlign() : std::nullopt;
    const uint32_t offset =
        alignTo(kernel.parameterBytes, stated.value_or(layout.getABITypeAlign(type)));
    const uint32_t size = layout.getTypeAllocSize(type);
    kernel.parameters.push_back({offset, size});
    kernel.parameterBytes = offset + size;
  }

  image::LaunchBounds& bounds = kernel.bounds;
  const SmallVector<uint32_t> ownLimit = numbersIn(function, "nvvm.maxntid");
  bounds.maxThreads = options.assembler.threadLimit(ownLimit.empty() ? 0 : ownLimit.front());
  for (const uint32_t blocks : numbersIn(function, "nvvm.maxclusterrank"))
    bounds.maxClusterBlocks = blocks;
  bounds.maxRegisters = function.getFnAttributeAsParsedInteger("nvvm.maxnreg");
  bounds.leastBlocks = function.getFnAttributeAsParsedInteger("nvvm.minctasm", !ownLimit.empty());
  bounds.explicitCluster = function.hasFnAttribute(kClusterAttribute);
  if (SmallVector<uint32_t> shape = numbersIn(function, kClusterAttribute); !shape.empty()) {
    shape.resize(3, 1);
    bounds.requiredCluster = {shape[0], shape[1], shape[2]};
  }
  if (SmallVector<uint32_t> shapes = numbersIn(function, kBlockSizeAttribute); !shapes.empty()) {
    shapes.resize(6, 1);
    bounds.requiredBlock = {shapes[0], shapes[1], shapes[2]};
    if (!bounds.requiredCluster) bounds.requiredCluster = {shapes[3], shapes[4], shapes[5]};
    bounds.gridCountsClusters = true;
  }
  return kernel;
}

image::Needs needsOf(const Function& function) {
  image::Needs needs;
  SetVector<const Constant*> constants;
  const auto noteOperands = [&](const User& user) {
    for (const Value* operand : user.operand_values())
      if (isa<GlobalObject, ConstantExpr, ConstantAggregate>(operand))
        constants.insert(cast<Constant>(operand));
  };
  for (const Instruction& instruction : instructions(function)) {
    noteOperands(instruction);
    if (const auto* local = dyn_cast<AllocaInst>(&instruction); local && local->isStaticAlloca())
      needs.localBytes += *local->getAllocationSize(function.getDataLayout());
  }
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (size_t next = 0; next < constants.size(); ++next) {
    const Constant* constant = constants[next];
    const auto* variable = dyn_cast<GlobalVariable>(constant);
    const bool isTable =
        variable && variable->hasInitializer() && variable->getAddressSpace() != kSharedSpace;
    if (!isa<GlobalObject>(constant))
      noteOperands(*constant);
    else if (!isTable && !constant->getName().starts_with("llvm."))
      needs.symbols.push_back(constant->getName().str());
  }
  return needs;
}

}  // namespace

Expected<std::vector<image::ContainerEntry>> extractVariables(Module& module) {
  SmallVector<GlobalVariable*> owned, lists;
  for (GlobalVariable& variable : module.globals()) {
    if (!variable.hasName()) variable.setName("unnamed");
    if (variable.hasAppendingLinkage())
      lists.push_back(&variable);
    else if (!variable.isDeclaration() && !isPrivateTable(variable))
      owned.push_back(&variable);
  }
  for (GlobalVariable* list : lists)
    list->eraseFromParent();  // llvm.used and the like only protected globals from the optimiser.
  for (Function& function : module) {
    function.removeDeadConstantUsers();
    if (function.hasAddressTaken()) function.addFnAttr(kAddressTakenAttribute);
  }

  const DataLayout& layout = module.getDataLayout();
  std::vector<image::ContainerEntry> entries;
  uint64_t constantBytes = 0;
  for (GlobalVariable* global : owned) {
    image::Variable& variable =
        entries.emplace_back(entryFor(*global, image::SymbolKind::Variable)).variable;
    variable.size = layout.getTypeAllocSize(global->getValueType());
    variable.alignment = layout.getPreferredAlign(global).value();
    variable.managed = global->getSection() == kManagedSection;
    if (global->getAddressSpace() == kSharedSpace) {
      variable.space = image::Space::Shared;
      continue;
    }
    // Clang also puts plain `const` data in this space, where nvcc has it in global memory.
    if (global->getAddressSpace() == kConstantSpace && global->isExternallyInitialized()) {
      variable.space = image::Space::Constant;
      constantBytes += variable.size;
    }
    if (!InitialValue(variable, layout).write(global->getInitializer(), 0))
      return createStringError("the initial value of " + image::demangled(global->getName().str()) +
                               " is not supported");
    global->setInitializer(nullptr);
    global->setLinkage(GlobalValue::ExternalLinkage);
    global->setSection("");
  }
  if (constantBytes > abi::kMaxConstantBytes)
    return createStringError("there are " + Twine(constantBytes) +
                             " bytes of constant memory; the limit is " +
                             Twine(abi::kMaxConstantBytes));
  return entries;
}

std::vector<image::ContainerEntry> describeFunctions(Module& module, const SourceOptions& options) {
  std::vector<image::ContainerEntry> entries;
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    const bool isKernel = function.getCallingConv() == CallingConv::PTX_Kernel;
    image::ContainerEntry& entry = entries.emplace_back(
        entryFor(function, isKernel ? image::SymbolKind::Kernel : image::SymbolKind::Function));
    entry.needs = needsOf(function);
    if (isKernel) entry.kernel = describeKernel(function, options);
  }
  return entries;
}

}  // namespace hostwarp::compiler
