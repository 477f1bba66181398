#include "image/ptx_unit.h"

#include <algorithm>

#include "image/error.h"
#include "ptx/module.h"

namespace hostwarp::image {
namespace {

// The last version of PTX 1, 2 and so on. A driver refuses any that it does not know.
constexpr uint32_t kLastVersions[] = {15, 23, 32, 43, 51, 65, 78, 88, 95};
constexpr uint32_t kNewestMajorVersion = std::size(kLastVersions);

template <class Read>
auto reportingPtxErrors(Read read) {
  try {
    return read();
  } catch (const ptx::PtxError& error) {
    throw ImageError(ImageProblem::InvalidPtx, std::string("PTX ") + error.what());
  }
}

Linkage linkageOf(const ptx::ParsedSymbol& symbol) {
  if (symbol.linkage == ptx::LinkDirective::Internal) return Linkage::Local;
  return symbol.linkage == ptx::LinkDirective::Visible ? Linkage::Visible : Linkage::Weak;
}

Space spaceOf(const ptx::ParsedVariable& variable) {
  if (variable.space == ptx::StateSpace::Shared) return Space::Shared;
  return variable.space == ptx::StateSpace::Const ? Space::Constant : Space::Global;
}

std::optional<abi::Dim3> shapeOf(const std::optional<ptx::Dimensions>& extent) {
  if (!extent) return std::nullopt;
  return abi::Dim3{(*extent)[0], (*extent)[1], (*extent)[2]};
}

LaunchBounds boundsOf(const ptx::Directives& directives, const AssemblerOptions& options) {
  LaunchBounds bounds{.requiredBlock = shapeOf(directives.requiredThreads),
                      .requiredCluster = shapeOf(directives.requiredCluster),
                      .maxClusterBlocks = directives.maxClusterRank.value_or(0),
                      .explicitCluster = directives.explicitCluster,
                      .gridCountsClusters = directives.blocksAreClusters,
                      .maxRegisters = directives.maxRegisters,
                      .leastBlocks = directives.leastBlocks};
  const std::optional<abi::Dim3> own = shapeOf(directives.maxThreads);
  if (own || bounds.requiredBlock || options.maxThreads != 0)
    bounds.leastBlocks = std::max(bounds.leastBlocks, 1U);
  if (!bounds.requiredBlock) bounds.maxThreads = options.threadLimit(own ? own->volume() : 0);
  return bounds;
}

ptx::Dialect readDialect(std::string_view text) {
  return reportingPtxErrors([&] { return ptx::dialectOf(text); });
}

// The driver never reads PTX that is already assembled. Later minor versions mostly add
// instructions, and one that we lack fails its kernel by name.
void requireKnownVersion(uint32_t version, bool isAssembled) {
  const uint32_t major = std::max(version / 10, 1U);
  if (major <= kNewestMajorVersion && (isAssembled || version <= kLastVersions[major - 1])) return;
  throw ImageError(ImageProblem::UnsupportedPtxVersion,
                   "PTX version " + abi::dotted(version) +
                       " is not one that Hostwarp knows; the newest is " +
                       abi::dotted(kLastVersions[kNewestMajorVersion - 1]));
}

ptx::ParsedModule index(std::string_view text, const AssemblerOptions& options) {
  requireKnownVersion(readDialect(text).version, options.machineTarget != 0);
  ptx::ParsedModule module = reportingPtxErrors([&] { return ptx::indexModule(text); });
  module.mayFuse &= !options.neverFuses;
  return module;
}

class PtxUnit final : public Unit {
 public:
  PtxUnit(std::string text, const AssemblerOptions& options)
      : text_(std::move(text)), options_(options), module_(index(text_, options)) {
    for (const ptx::ParsedFunction& function : module_.functions)
      if (function.isDefined())
        define(function, function.isKernel ? SymbolKind::Kernel : SymbolKind::Function);
    for (const ptx::ParsedVariable& variable : module_.variables)
      if (variable.linkage != ptx::LinkDirective::Extern) define(variable, SymbolKind::Variable);
  }

  const ptx::ParsedModule& module() const { return module_; }
  UnitFormat format() const override { return UnitFormat::Ptx; }
  std::string_view bytes() const override { return module_.text; }
  AssemblerOptions options() const override { return options_; }
  const std::vector<Definition>& definitions() const override { return definitions_; }

  KernelDescription kernel(size_t definition) const override {
    const ptx::ParsedFunction& function = *module_.findFunction(definitions_[definition].name);
    KernelDescription kernel{.name = std::string(function.name),
                             .parameterBytes = uint32_t(function.parameterBytes),
                             .bounds = boundsOf(function.directives, options_),
                             .target = module_.dialect.target.capability,
                             .machineTarget = options_.machineTarget};
    for (const ptx::ParsedVariable& parameter : function.parameters)
      kernel.parameters.push_back({uint32_t(parameter.offset), uint32_t(parameter.bytes)});
    return kernel;
  }

  Variable variable(size_t definition) const override {
    const ptx::ParsedVariable& source = *module_.findVariable(definitions_[definition].name);
    Variable variable{.name = std::string(source.name),
                      .space = spaceOf(source),
                      .size = source.bytes,
                      .alignment = source.alignment,
                      .managed = source.isManaged,
                      .initialBytes = {source.initial.begin(), source.initial.end()}};
    for (const ptx::AddressInitializer& relocation : source.relocations)
      variable.relocations.push_back({relocation.offset, std::string(relocation.symbol),
                                      relocation.addend, relocation.bytes,
                                      8U * relocation.firstByte});
    return variable;
  }

  Needs needs(size_t definition) const override {
    const ptx::ParsedFunction& function = *module_.findFunction(definitions_[definition].name);
    const ptx::Uses uses = reportingPtxErrors([&] { return ptx::findUses(module_, function); });
    Needs needs{.localBytes = uses.localBytes};
    for (const ptx::ParsedVariable* variable : uses.variables)
      if (variable->space != ptx::StateSpace::Shared || variable->bytes != 0)  // Not dynamic.
        needs.symbols.emplace_back(variable->name);
    for (const auto* functions : {&uses.called, &uses.addressed})
      for (const ptx::ParsedFunction* other : *functions) needs.symbols.emplace_back(other->name);
    for (const ptx::ParsedVariable& variable : uses.ownShared)
      needs.sharedBytes = alignUp(needs.sharedBytes, variable.alignment) + variable.bytes;
    return needs;
  }

  void validate() const override {
    reportingPtxErrors([&] { ptx::checkSyntax(module_); });
  }

 private:
  void define(const ptx::ParsedSymbol& symbol, SymbolKind kind) {
    definitions_.push_back({symbol.name, kind, linkageOf(symbol)});
  }

  const std::string text_;
  const AssemblerOptions options_;
  const ptx::ParsedModule module_;
  std::vector<Definition> definitions_;
};

}  // namespace

std::shared_ptr<const Unit> readPtxUnit(std::string text, const AssemblerOptions& options) {
  return std::make_shared<PtxUnit>(std::move(text), options);
}

abi::Architecture targetOfPtx(std::string_view text) {
  const ptx::Dialect dialect = readDialect(text);
  requireKnownVersion(dialect.version, /*isAssembled=*/true);
  return dialect.target;
}

const ptx::ParsedModule& ptxModuleOf(const Unit& unit) {
  return static_cast<const PtxUnit&>(unit).module();
}

}  // namespace hostwarp::image
