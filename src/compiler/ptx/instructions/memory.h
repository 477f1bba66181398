// Memory operations that several families share.
#pragma once

#include "compiler/ptx/op.h"

namespace hostwarp::compiler::lowering {

llvm::SyncScope::ID scopeNamed(Builder& b, Modifier scope);
// From the instruction's modifiers.
llvm::SyncScope::ID scopeOf(Op& op);
llvm::AtomicOrdering orderingOf(const Op& op);

// One access for all the elements, aligned to its whole size.
llvm::StoreInst* storeElements(Builder& b, Value* address, ArrayRef<Value*> elements,
                               bool asOneInteger = false);

// Applies the operation that the instruction names to one value of its type. Returns the old one.
Value* updateAtomically(Op& op, Value* address, Value* operand);

// An address operand that must lie in shared memory, even if it is written as a generic one.
Value* sharedAddress(Op& op, size_t position);
// The same place in the block with another rank.
Value* inBlock(Builder& b, Value* sharedAddress, Value* rank);

}  // namespace hostwarp::compiler::lowering
