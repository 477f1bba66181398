// The addresses of an access, from its pattern.
#pragma once

#include "compiler/analysis/address.h"
#include "compiler/widen/gang.h"

namespace hostwarp::compiler {

inline abi::Use useOf(const Access& access) {
  return access.value() ? abi::Use::Write : abi::Use::Read;
}

// The sum of a pattern's terms in one row, plus its scaled root if that is given.
llvm::Value* addressInRow(Gang& gang, const Access& access, const AddressPattern& pattern,
                          unsigned row, llvm::Value* root);

// For lanes that are taken one by one: start + scale * index, where the index is signed and as
// narrow as can be.
class LaneAddresses {
 public:
  LaneAddresses(Gang& gang, const Access& access, const AddressPattern& pattern);

  llvm::Value* indices() const { return indices_; }

  // Of one lane, given its index.
  llvm::Value* address(llvm::Value* index) const;
  llvm::Value* hostPointer(llvm::Value* index) const;

  // Of all lanes, `bytes` further on. Not with registered memory.
  llvm::Value* hostPointers(uint64_t bytes) const;

  // Pointers to the aligned 4-byte word that holds each lane's address, and the bit offsets in
  // them.
  std::pair<llvm::Value*, llvm::Value*> hostWords() const;

 private:
  Gang& gang_;
  abi::Use use_;
  llvm::Value* start_;
  llvm::Value* indices_;
  int64_t scale_ = 1;
};

}  // namespace hostwarp::compiler
