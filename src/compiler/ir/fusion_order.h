// Chooses which of its two products a sum fuses with, as the GPU's assembler does.
#pragma once

#include <array>
#include <optional>

#include <llvm/ADT/ArrayRef.h>

namespace hostwarp::compiler {

struct FusableProduct {
  unsigned uses = 0;
  bool isFusable = true;  // Until something needs it rounded.
};

struct FusableSum {
  std::array<FusableProduct*, 2> operands{};  // Null for an operand that is not a product.
  std::optional<unsigned> fusedOperand;
};

// Products that are used once go first. Then each sum in turn takes the one with fewer uses, or
// else its first. The other is then needed rounded, so no later sum takes it.
inline void chooseFusions(llvm::MutableArrayRef<FusableSum> sums) {
  for (const FusableSum& sum : sums)
    if (sum.operands[0] && sum.operands[0] == sum.operands[1]) sum.operands[0]->isFusable = false;
  for (const unsigned mostUses : {1U, ~0U}) {
    for (FusableSum& sum : sums) {
      if (sum.fusedOperand) continue;
      for (const unsigned index : {0, 1}) {
        const FusableProduct* product = sum.operands[index];
        if (product && product->isFusable && product->uses <= mostUses &&
            (!sum.fusedOperand || product->uses < sum.operands[0]->uses))
          sum.fusedOperand = index;
      }
      if (FusableProduct* other = sum.fusedOperand ? sum.operands[1 - *sum.fusedOperand] : nullptr)
        other->isFusable = false;
    }
  }
}

}  // namespace hostwarp::compiler
