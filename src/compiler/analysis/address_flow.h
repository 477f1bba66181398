// Follows generic addresses of shared or local memory through a function.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Function.h>

namespace hostwarp::compiler {

struct AddressFlow {
  using Values = llvm::SetVector<llvm::Value*>;

  AddressFlow(llvm::Function& function,
              llvm::function_ref<bool(const llvm::Instruction&)> isOrigin);

  bool mayReach(llvm::Value* value) const {
    return direct.contains(value) || indirect.contains(value);
  }

  Values direct;  // Computed from an origin.
  // Computed from a load or shuffle that may return a direct value. Empty unless a direct value is
  // stored or shuffled.
  Values indirect;
  // A direct value is shuffled, or stored outside the memory that the origins point into.
  bool leavesItsMemory = false;
};

}  // namespace hostwarp::compiler
