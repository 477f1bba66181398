// Which pointer each address was computed from. An access that leaves that pointer's array is out
// of bounds, even if it lands in another array.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Dominators.h>

namespace hostwarp::compiler {

class Provenance {
 public:
  // Needs lowerPointers.
  explicit Provenance(llvm::Function& function);

  // Null if there is no single root. A root is an anchor, an alloca, local memory, a symbol, a
  // table or the parameter buffer; or else a 64-bit parameter or a loaded value, which may turn out
  // to be no pointer. It dominates the address.
  llvm::Value* rootOf(llvm::Value* address) const { return origins_.lookup(address).root; }

 private:
  struct Origin {
    enum Kind { Offset, Pointer, Mixed };

    Kind kind = Offset;
    llvm::Value* root = nullptr;
    bool hasArray = false;  // It is made from what is surely an address.

    friend bool operator==(const Origin&, const Origin&) = default;
  };

  Origin derive(llvm::Instruction& instruction) const;
  Origin ofPhi(llvm::PHINode& phi) const;
  Origin ofOperand(llvm::Instruction& instruction, unsigned index) const;

  static Origin mixed(const Origin& one, const Origin& other);
  static Origin sum(const Origin& one, const Origin& other);
  static Origin either(const Origin& one, const Origin& other);

  llvm::DominatorTree dominators_;
  llvm::DenseMap<llvm::Value*, Origin> origins_;
};

}  // namespace hostwarp::compiler
