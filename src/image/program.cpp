#include "image/program.h"

#include <atomic>
#include <mutex>
#include <unordered_map>
#include <unordered_set>

#include "ptx/module.h"

namespace hostwarp::image {
namespace {

using SymbolIndex = std::unordered_map<std::string_view, size_t>;

// Functions are aligned, since C++ keeps a flag in the lowest bit of a pointer to a member
// function.
constexpr uint64_t kFunctionSpacing = 16;

uint64_t reserveFunctionAddresses(size_t count) {
  static std::atomic<uint64_t> next = kFunctionSpacing;
  return next.fetch_add(count * kFunctionSpacing);
}

// What the driver or NVIDIA's device runtime would supply. The compiler names any that we lack.
bool isSystemName(std::string_view name) {
  return name == "vprintf" || name == "malloc" || name == "free" || name.starts_with("cuda") ||
         name.starts_with("__");
}

ImageError undefinedError(std::string_view name) {
  return {ImageProblem::InvalidPtx,
          "'" + std::string(name) + "' is used but not defined; link the unit that defines it"};
}

}  // namespace

struct Program::State {
  State(Units linked, const abi::DeviceProfile& device, RegisterCounts registers)
      : units(std::move(linked)),
        device(device),
        registers(std::move(registers)),
        hash{device.capability},
        locals(units.size()) {
    for (size_t unit = 0; unit < units.size(); ++unit) {
      if (units[unit]->format() != units[0]->format())
        throw ImageError(
            ImageProblem::InvalidImage,
            "PTX cannot be linked with code from hostwarp-cc; build all with one compiler");
      hash = hashOf(units[unit]->bytes(), hashOf(bytesOf(units[unit]->options()), hash));
      for (size_t index = 0; index < units[unit]->definitions().size(); ++index) add(unit, index);
    }
    nameSymbols();
  }

  const Definition& definitionOf(const Symbol& symbol) const {
    return units[symbol.unit]->definitions()[symbol.definition];
  }

  // The first strong definition of a visible name wins, or else the first weak one.
  void add(size_t unit, size_t index) {
    const Definition& definition = units[unit]->definitions()[index];
    Symbol symbol{std::string(definition.name), definition.kind, unit, index};
    SymbolIndex& scope = definition.linkage == Linkage::Local ? locals[unit] : visible;
    const auto [entry, isNew] = scope.try_emplace(definition.name, symbols.size());
    if (isNew) return symbols.push_back(std::move(symbol));
    if (definition.linkage == Linkage::Weak) return;
    if (definitionOf(symbols[entry->second]).linkage != Linkage::Weak)
      throw ImageError(ImageProblem::InvalidPtx,
                       "'" + symbol.name + "' is defined in more than one unit");
    symbols[entry->second] = std::move(symbol);
  }

  void nameSymbols() {
    byName = visible;
    for (size_t index = 0; index < symbols.size(); ++index) {
      Symbol& symbol = symbols[index];
      if (definitionOf(symbol).linkage != Linkage::Local) continue;
      symbol.name = ptx::linkedName({.name = symbol.name}, symbol.unit);
      while (byName.contains(symbol.name)) symbol.name += ".0";
      byName.emplace(symbol.name, index);
    }
  }

  const Symbol* lookUp(const SymbolIndex& index, std::string_view name) const {
    const auto found = index.find(name);
    return found == index.end() ? nullptr : &symbols[found->second];
  }

  const Symbol* resolve(size_t unit, std::string_view name) const {
    const Symbol* local = lookUp(locals[unit], name);
    return local ? local : lookUp(visible, name);
  }

  Variable describeVariable(const Symbol& symbol) const {
    Variable variable = units[symbol.unit]->variable(symbol.definition);
    variable.name = symbol.name;
    for (Relocation& relocation : variable.relocations)
      if (const Symbol* target = resolve(symbol.unit, relocation.symbol))
        relocation.symbol = target->name;
    return variable;
  }

  Needs needsOf(const Symbol& symbol) const {
    if (symbol.kind != SymbolKind::Variable) return units[symbol.unit]->needs(symbol.definition);
    Variable variable = units[symbol.unit]->variable(symbol.definition);
    Needs needs{.sharedBytes = variable.space == Space::Shared ? variable.size : 0};
    for (Relocation& relocation : variable.relocations)
      needs.symbols.push_back(std::move(relocation.symbol));
    return needs;
  }

  KernelDescription describeKernel(const Symbol& root) const {
    KernelDescription kernel = units[root.unit]->kernel(root.definition);
    if (const auto count = registers.byName.find(kernel.name); count != registers.byName.end()) {
      kernel.registers = count->second;
      kernel.areRegistersExact = registers.areExact;
    }
    kernel.name = root.name;
    if (kernel.machineTarget == 0) kernel.machineTarget = device.capability;
    std::vector<const Symbol*> reached = {&root};
    std::unordered_set<const Symbol*> seen = {&root};
    for (size_t next = 0; next < reached.size(); ++next) {
      const Symbol& symbol = *reached[next];
      const Needs needs = needsOf(symbol);
      if (symbol.kind == SymbolKind::Variable && needs.sharedBytes != 0)
        kernel.sharedBytes = alignUp(kernel.sharedBytes, describeVariable(symbol).alignment);
      kernel.sharedBytes += needs.sharedBytes;
      kernel.localBytes += needs.localBytes;
      for (const std::string& name : needs.symbols) {
        const Symbol* other = resolve(symbol.unit, name);
        kernel.launchesGraphs |= !other && name.starts_with("cudaGraphLaunch");
        // A kernel that this one launches has memory of its own.
        if (other && other->kind != SymbolKind::Kernel && seen.insert(other).second)
          reached.push_back(other);
      }
    }
    return kernel;
  }

  const Units units;
  const abi::DeviceProfile& device;
  const RegisterCounts registers;
  Hash hash;
  std::vector<Symbol> symbols;
  std::vector<SymbolIndex> locals;  // For each unit.
  SymbolIndex visible, byName;

  std::mutex mutex;  // Guards what is described on first use.
  std::unordered_map<const Symbol*, KernelDescription> kernels;
  std::optional<std::vector<Variable>> variables;
};

Program::Program(Units units, const abi::DeviceProfile& device, RegisterCounts registers)
    : state_(std::make_unique<State>(std::move(units), device, std::move(registers))),
      firstFunctionAddress_(reserveFunctionAddresses(symbols().size())) {}
Program::~Program() = default;

const Units& Program::units() const { return state_->units; }
const abi::DeviceProfile& Program::device() const { return state_->device; }
const Hash& Program::hash() const { return state_->hash; }
const std::vector<Symbol>& Program::symbols() const { return state_->symbols; }

const Symbol* Program::find(std::string_view name) const {
  const Symbol* symbol = state_->lookUp(state_->byName, name);
  for (size_t unit = 0; !symbol && unit < units().size(); ++unit)
    symbol = state_->lookUp(state_->locals[unit], name);
  return symbol;
}

const Symbol* Program::resolve(size_t unit, std::string_view name) const {
  return state_->resolve(unit, name);
}

std::vector<std::string_view> Program::kernelNames() const {
  std::vector<std::string_view> names;
  for (const Symbol& symbol : symbols())
    if (symbol.kind == SymbolKind::Kernel) names.emplace_back(symbol.name);
  return names;
}

const KernelDescription* Program::kernel(std::string_view name) const {
  const Symbol* symbol = find(name);
  if (!symbol || symbol->kind != SymbolKind::Kernel) return nullptr;
  const std::lock_guard lock(state_->mutex);
  auto known = state_->kernels.find(symbol);
  if (known == state_->kernels.end())
    known = state_->kernels.emplace(symbol, state_->describeKernel(*symbol)).first;
  return &known->second;
}

const std::vector<Variable>& Program::variables() const {
  const std::lock_guard lock(state_->mutex);
  if (!state_->variables) {
    std::vector<Variable> variables;
    for (const Symbol& symbol : symbols()) {
      if (symbol.kind != SymbolKind::Variable) continue;
      Variable variable = state_->describeVariable(symbol);
      if (variable.space != Space::Shared) variables.push_back(std::move(variable));
    }
    state_->variables = std::move(variables);
  }
  return *state_->variables;
}

std::optional<uint64_t> Program::functionAddress(std::string_view name) const {
  const Symbol* symbol = find(name);
  if (!symbol || symbol->kind == SymbolKind::Variable) return std::nullopt;
  return firstFunctionAddress_ + kFunctionSpacing * (symbol - symbols().data());
}

const Symbol* Program::functionAt(uint64_t address) const {
  const uint64_t index = (address - firstFunctionAddress_) / kFunctionSpacing;
  if (address % kFunctionSpacing != 0 || index >= symbols().size()) return nullptr;
  return symbols()[index].kind == SymbolKind::Variable ? nullptr : &symbols()[index];
}

void Program::validate() const {
  for (const auto& unit : units()) unit->validate();
  for (const Symbol& symbol : symbols())
    for (const std::string& name : state_->needsOf(symbol).symbols)
      if (!resolve(symbol.unit, name) && !isSystemName(name)) throw undefinedError(name);
}

}  // namespace hostwarp::image
