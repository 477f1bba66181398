// Most divergent branches only test for the edge of an array, and nearly every gang is wholly on
// one side. Two scalar comparisons tell that without computing a mask.
#pragma once

#include "compiler/widen/gang.h"

namespace hostwarp::compiler {

bool isEdgeTest(const Gang& gang, const llvm::Value* condition);

// For an edge test: true only if the condition has that value in every lane.
llvm::Value* isEverywhere(Gang& gang, llvm::Value* condition, bool value);

}  // namespace hostwarp::compiler
