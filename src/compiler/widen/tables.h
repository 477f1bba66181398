// Looks values up in a table that fits in a few registers, which is far quicker than a gather.
#pragma once

#include "compiler/analysis/address.h"
#include "compiler/widen/gang.h"

namespace hostwarp::compiler {

// Lane i of the result is word sources[i] of the table, modulo its length: a power of two.
// The table is given as registers.
llvm::Value* lookUpWords(LaneBuilder& builder, llvm::ArrayRef<llvm::Value*> table,
                         llvm::Value* sources);

// Whether a scattered load's index is known to be so small.
bool readsSmallTable(Gang& gang, const Access& access, const AddressPattern& pattern);

// Widens a scattered load as such a look-up, if it can be. `gather` is the general way.
Values loadFromTableOr(Gang& gang, const Access& access, const AddressPattern& pattern,
                       llvm::function_ref<Values()> gather);

}  // namespace hostwarp::compiler
