#include "compiler/ptx/front_end.h"

#include "compiler/device/library.h"
#include "compiler/ir/conventions.h"
#include "compiler/ptx/body_lowering.h"
#include "compiler/ptx/exponentials.h"
#include "compiler/ptx/locations.h"
#include "compiler/ptx/signatures.h"
#include "ptx/lexer.h"

namespace hostwarp::compiler {
namespace lowering {
namespace {

using ptx::LinkDirective;

// A function or a variable, with the unit that it belongs to.
struct UnitDefinition {
  size_t unit = 0;
  const ptx::ParsedFunction* function = nullptr;
  const ptx::ParsedVariable* variable = nullptr;

  const ptx::ParsedSymbol* symbol() const {
    return function ? static_cast<const ptx::ParsedSymbol*>(function) : variable;
  }
  bool isDefined() const {
    return function ? function->isDefined()
                    : variable && variable->linkage != LinkDirective::Extern;
  }
  std::string linkedName() const { return ptx::linkedName(*symbol(), unit); }
};

// Builds a kernel's module, by lowering each function when the first call to it is met.
class KernelLowering : OuterNames {
 public:
  KernelLowering(llvm::Module& module, ArrayRef<const ptx::ParsedModule*> units,
                 const PtxOptions& options)
      : module_(module), units_(units), isChecked_(options.isChecked), coverage_(options.coverage) {
    device = options.device;
    if (options.debugLocations) debugUnit_.emplace(module);
  }

  // Returns false if there is no such kernel.
  bool lower(llvm::StringRef kernelName) {
    const std::optional<UnitDefinition> kernel = findKernel(kernelName);
    if (!kernel) return false;
    llvm::Function* function = require(*kernel);
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
    for (size_t next = 0; next < required_.size(); ++next) define(required_[next]);
    function->setLinkage(llvm::GlobalValue::ExternalLinkage);
    if (debugUnit_) debugUnit_->finish();

    llvm::for_each(module_, recognizeExponentials);
    linkDeviceLibrary(module_, isChecked_);
    for (const auto& [callee, line] : externalCalls_)
      if (callee->isDeclaration())
        throw ptx::PtxError(line,
                            "the function " + ptx::inQuotes(callee->getName()) + " is not defined");
    return true;
  }

 private:
  UnitDefinition findIn(size_t unit, std::string_view name) const {
    return {unit, units_[unit]->findFunction(name), units_[unit]->findVariable(name)};
  }

  // Falls back on the unit's own declaration.
  UnitDefinition resolve(size_t unit, std::string_view name) const {
    const UnitDefinition own = findIn(unit, name);
    if (!own.symbol() || (own.symbol()->linkage == LinkDirective::Internal && own.isDefined()))
      return own;
    std::optional<UnitDefinition> weak;
    for (size_t other = 0; other < units_.size(); ++other) {
      const UnitDefinition found = findIn(other, name);
      if (!found.isDefined() || found.symbol()->linkage == LinkDirective::Internal) continue;
      const LinkDirective linkage = found.symbol()->linkage;
      if (linkage != LinkDirective::Weak && linkage != LinkDirective::Common) return found;
      if (!weak) weak = found;
    }
    return weak.value_or(own);
  }

  std::optional<UnitDefinition> findKernel(llvm::StringRef linkedName) const {
    for (size_t unit = 0; unit < units_.size(); ++unit) {
      const UnitDefinition found = resolve(unit, linkedName.split('.').first);
      if (found.function && found.function->isKernel && found.isDefined() &&
          found.linkedName() == linkedName)
        return found;
    }
    return std::nullopt;
  }

  llvm::GlobalValue* declare(const UnitDefinition& definition) {
    llvm::GlobalValue*& global = globals_[definition.symbol()];
    if (global) return global;
    const ptx::ParsedVariable* variable = definition.variable;
    if (variable && variable->space == StateSpace::Shared)
      return global = addSharedVariable(module_, *variable);

    // Several units may declare a name that none defines.
    const std::string name = definition.linkedName();
    global = module_.getNamedValue(name);
    if (global) return global;
    if (!variable) {
      const CallSignature signature(module_.getContext(), *definition.function);
      auto* function =
          llvm::Function::Create(signature.type, llvm::GlobalValue::ExternalLinkage, name, module_);
      function->setAttributes(signature.attributes);
      return global = function;
    }
    auto* type = llvm::ArrayType::get(llvm::Type::getInt8Ty(module_.getContext()), variable->bytes);
    auto* declared = new llvm::GlobalVariable(module_, type, false,
                                              llvm::GlobalValue::ExternalLinkage, nullptr, name);
    declared->setAlignment(llvm::Align(variable->alignment));
    return global = declared;
  }

  llvm::Function* require(const UnitDefinition& definition) {
    if (isRequired_.insert(definition.function).second) required_.push_back(definition);
    return llvm::cast<llvm::Function>(declare(definition));
  }

  // Takes a copy, because lowering adds to the list.
  void define(UnitDefinition definition) {
    auto& function = *llvm::cast<llvm::Function>(declare(definition));
    unit_ = definition.unit;
    dialect = units_[unit_]->dialect;
    mayFuse = units_[unit_]->mayFuse;
    std::optional<Locations> locations;
    if (debugUnit_) locations.emplace(*debugUnit_, *units_[unit_], *definition.function, function);
    CounterPlacer* counters =
        coverage_ ? &placers_.try_emplace(unit_, *units_[unit_], *coverage_).first->second
                  : nullptr;
    BodyLowering(function, *this)
        .lowerFunction(*definition.function, locations ? &*locations : nullptr, counters);
    function.setLinkage(llvm::GlobalValue::InternalLinkage);
  }

  // Any kernel may have left a function's address in memory, so the whole program counts.
  const std::vector<UnitDefinition>& addressedFunctions() {
    if (addressed_) return *addressed_;
    addressed_.emplace();
    llvm::DenseSet<const ptx::ParsedFunction*> seen;
    for (size_t unit = 0; unit < units_.size(); ++unit) {
      const auto add = [&](std::string_view name) {
        const UnitDefinition found = resolve(unit, name);
        if (found.function && !found.function->isKernel && seen.insert(found.function).second)
          addressed_->push_back(found);
      };
      for (const ptx::ParsedVariable& variable : units_[unit]->variables)
        for (const ptx::AddressInitializer& relocation : variable.relocations)
          add(relocation.symbol);
      for (const ptx::ParsedFunction& function : units_[unit]->functions)
        for (const ptx::ParsedFunction* other : ptx::findUses(*units_[unit], function).addressed)
          add(other->name);
    }
    return *addressed_;
  }

  GlobalSymbol find(std::string_view name) override {
    const UnitDefinition found = resolve(unit_, name);
    if (!found.symbol()) return {};
    if (found.function) definitions_[found.function] = found;
    return {declare(found), found.variable, found.function};
  }

  GlobalSymbol findHoisted(const ptx::ParsedVariable& variable) override {
    return find(ptx::hoistedName(*units_[unit_], variable));
  }

  void noteCall(const GlobalSymbol& callee, uint32_t line) override {
    if (callee.function->isDefined())
      require(definitions_[callee.function]);
    else
      externalCalls_.emplace_back(llvm::cast<llvm::Function>(callee.address), line);
  }

  void noteIndirectCall(llvm::FunctionType* type) override {
    if (!indirectTypes_.insert(type).second) return;
    for (const UnitDefinition& target : addressedFunctions())
      if (target.isDefined() && CallSignature(module_.getContext(), *target.function).type == type)
        require(target)->addFnAttr(kIndirectTargetMark);
  }

  llvm::Module& module_;
  ArrayRef<const ptx::ParsedModule*> units_;
  const bool isChecked_;
  coverage::MapBuilder* const coverage_;
  std::map<size_t, CounterPlacer> placers_;  // By unit.
  size_t unit_ = 0;                          // Of the function being lowered.
  std::optional<DebugUnit> debugUnit_;

  llvm::DenseMap<const ptx::ParsedSymbol*, llvm::GlobalValue*> globals_;
  llvm::DenseMap<const ptx::ParsedFunction*, UnitDefinition> definitions_;
  std::vector<UnitDefinition> required_;
  llvm::DenseSet<const ptx::ParsedFunction*> isRequired_;
  std::vector<std::pair<llvm::Function*, uint32_t>> externalCalls_;
  std::optional<std::vector<UnitDefinition>> addressed_;
  llvm::DenseSet<llvm::FunctionType*> indirectTypes_;
};

}  // namespace
}  // namespace lowering

llvm::Expected<std::unique_ptr<llvm::Module>> lowerPtxKernel(
    llvm::LLVMContext& context, llvm::ArrayRef<const ptx::ParsedModule*> units,
    llvm::StringRef kernel, const PtxOptions& options) {
  auto module = std::make_unique<llvm::Module>(kernel, context);
  module->setDataLayout(kKernelDataLayout);
  try {
    if (!lowering::KernelLowering(*module, units, options).lower(kernel))
      return llvm::createStringError("there is no kernel " + ptx::inQuotes(kernel));
  } catch (const ptx::PtxError& error) {
    return llvm::createStringError(llvm::Twine("PTX ") + error.what());
  }
  return module;
}

void mapPtxCoverage(const ptx::ParsedModule& unit, coverage::MapBuilder& map) {
  lowering::CounterPlacer placer(unit, map);
  for (const ptx::ParsedFunction& function : unit.functions)
    if (function.isDefined()) placer.place(function, ptx::parseBody(function));
}

}  // namespace hostwarp::compiler
