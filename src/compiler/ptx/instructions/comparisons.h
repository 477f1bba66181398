#pragma once

#include "compiler/ptx/op.h"

namespace hostwarp::compiler::lowering {

// Compares integers or floats as the instruction's modifier says.
Value* compare(Op& op, Value* x, Value* y, bool isSigned);

}  // namespace hostwarp::compiler::lowering
