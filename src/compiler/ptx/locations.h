// Debug locations for lowered PTX.
#pragma once

#include <map>

#include <llvm/IR/DIBuilder.h>

#include "ptx/body.h"

namespace hostwarp::compiler::lowering {

// Shared by all functions of a kernel's module.
class DebugUnit {
 public:
  explicit DebugUnit(llvm::Module& module);
  void finish() { builder_.finalize(); }

  llvm::DISubprogram* describe(llvm::StringRef function, llvm::StringRef file, uint32_t line);
  llvm::DIScope* inFile(llvm::DISubprogram* function, llvm::StringRef file);

 private:
  llvm::DIBuilder builder_;
};

// Follows the .loc directives of one function.
class Locations {
 public:
  Locations(DebugUnit& unit, const ptx::ParsedModule& module, const ptx::ParsedFunction& source,
            llvm::Function& function);

  void set(const ptx::SourceLocation& location);
  llvm::DILocation* at(uint32_t ptxLine) const;

 private:
  llvm::DILocation* locate(const ptx::SourcePlace& place, llvm::DILocation* caller);

  DebugUnit& unit_;
  const ptx::ParsedModule& module_;
  llvm::DISubprogram* function_;
  llvm::DILocation* current_ = nullptr;
  std::map<ptx::SourcePlace, llvm::DILocation*> latest_;        // What an inlined_at refers to.
  std::map<std::pair<uint32_t, bool>, llvm::DIScope*> scopes_;  // By file, and whether inlined.
};

}  // namespace hostwarp::compiler::lowering
