// Finds the products that the GPU's assembler fuses into sums. See docs/open-results.md.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include "ptx/body.h"
#include "ptx/forms.h"

namespace hostwarp::compiler::lowering {

struct Fusions {
  struct Operand {
    const ptx::Instruction* product;
    unsigned position;  // Among the sum's operands: 1 or 2.
    bool isNegated;
  };

  llvm::DenseMap<const ptx::Instruction*, Operand> bySum;
  llvm::DenseSet<const ptx::Instruction*> products;
};

using FormOf = llvm::function_ref<const ptx::Form&(const ptx::Instruction&, uint32_t line)>;

// `source` is null for inline PTX.
Fusions findFusions(llvm::ArrayRef<ptx::Statement> statements, const ptx::ParsedFunction* source,
                    FormOf formOf);

}  // namespace hostwarp::compiler::lowering
