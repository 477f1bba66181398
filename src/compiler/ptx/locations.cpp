#include "compiler/ptx/locations.h"

#include <llvm/IR/Module.h>

#include "compiler/ir/conventions.h"
#include "compiler/ptx/front_end.h"
#include "ptx/debug_info.h"

namespace hostwarp::compiler::lowering {

using llvm::DILocation;

DebugUnit::DebugUnit(llvm::Module& module) : builder_(module) {
  module.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
  builder_.createCompileUnit(llvm::DISourceLanguageName(llvm::dwarf::DW_LANG_C_plus_plus),
                             builder_.createFile(kPtxFileName, ""), "Hostwarp", true, "", 0, "",
                             llvm::DICompileUnit::LineTablesOnly);
}

llvm::DISubprogram* DebugUnit::describe(llvm::StringRef function, llvm::StringRef file,
                                        uint32_t line) {
  llvm::DIFile* where = builder_.createFile(file, "");
  return builder_.createFunction(where, function, "", where, line,
                                 builder_.createSubroutineType(builder_.getOrCreateTypeArray({})),
                                 /*ScopeLine=*/0, llvm::DINode::FlagZero,
                                 llvm::DISubprogram::SPFlagDefinition);
}

llvm::DIScope* DebugUnit::inFile(llvm::DISubprogram* function, llvm::StringRef file) {
  return builder_.createLexicalBlockFile(function, builder_.createFile(file, ""));
}

Locations::Locations(DebugUnit& unit, const ptx::ParsedModule& module,
                     const ptx::ParsedFunction& source, llvm::Function& function)
    : unit_(unit),
      module_(module),
      function_(unit.describe(source.name, kPtxFileName, source.line)) {
  function.setSubprogram(function_);
}

DILocation* Locations::locate(const ptx::SourcePlace& place, DILocation* caller) {
  llvm::DIScope*& scope = scopes_[{place.file, caller != nullptr}];
  if (!scope) {
    const std::string file = ptx::pathOfFile(module_, place.file);
    // libbacktrace passes over an inlined function that has no name.
    scope = caller ? unit_.describe("inlined", file, 0) : unit_.inFile(function_, file);
  }
  return latest_[place] =
             DILocation::get(scope->getContext(), place.line, place.column, scope, caller);
}

void Locations::set(const ptx::SourceLocation& location) {
  DILocation* caller = nullptr;
  if (location.inlinedAt) {
    caller = latest_[*location.inlinedAt];
    if (!caller) caller = locate(*location.inlinedAt, nullptr);
  }
  current_ = locate(location.place, caller);
}

DILocation* Locations::at(uint32_t ptxLine) const {
  return current_ ? current_ : DILocation::get(function_->getContext(), ptxLine, 0, function_);
}

}  // namespace hostwarp::compiler::lowering
