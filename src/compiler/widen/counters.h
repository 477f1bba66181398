// Counting a gang's threads for coverage.
#pragma once

#include "compiler/widen/gang.h"

namespace hostwarp::compiler {

// Widens a call to Primitive::Count.
void widenCount(Gang& gang, llvm::CallInst& call);

}  // namespace hostwarp::compiler
