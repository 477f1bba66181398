// Non-temporal stores, which bypass the caches, and so avoid reading each line before it is
// overwritten.
#pragma once

#include "compiler/widen/gang.h"

namespace hostwarp::compiler {

// Whether a store that markStreamingStores marked should stream, given its rows' addresses. Each
// row must fill whole lines.
llvm::Value* shouldStream(Gang& gang, const Access& access, llvm::ArrayRef<llvm::Value*> rows);

void storeStreaming(LaneBuilder& builder, llvm::Value* whole, llvm::Value* pointer);

// Before the kernel returns.
void finishStreaming(LaneBuilder& builder);

}  // namespace hostwarp::compiler
