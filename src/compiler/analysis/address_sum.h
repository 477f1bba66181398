// An address as a constant plus multiples of other values. Needs lowerPointers.
#pragma once

#include <cstdint>
#include <map>

namespace llvm {
class Value;
}

namespace hostwarp::compiler {

// Two addresses with the same terms are a known distance apart.
struct AddressSum {
  // A guess also takes extended sums apart, as if they could not wrap.
  enum Certainty { Exact, Guess };

  AddressSum(llvm::Value* address, Certainty certainty) { add(address, 1, 0, certainty); }

  uint64_t constant = 0;
  std::map<llvm::Value*, uint64_t> terms;

 private:
  void add(llvm::Value* value, uint64_t scale, unsigned depth, Certainty certainty);
};

}  // namespace hostwarp::compiler
