// The primitives of asynchronous copies.
#pragma once

#include <bit>

#include <llvm/IR/Instructions.h>

#include "abi/bulk_copy.h"
#include "compiler/ir/primitives.h"

namespace hostwarp::compiler {

inline bool issuesCopies(llvm::Function& function) {
  return !callsTo(function, Primitive::CopyIssue).empty() ||
         !callsTo(function, Primitive::CopyBulk).empty();
}

inline abi::BulkForm formOf(const llvm::CallInst& bulkCopy) {
  return std::bit_cast<abi::BulkForm>(constantOperand(bulkCopy, 0));
}

}  // namespace hostwarp::compiler
