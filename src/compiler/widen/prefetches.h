// Turns the guesses of insertPrefetches into instructions.
#pragma once

#include "compiler/widen/gang.h"

namespace hostwarp::compiler {

// For a dense row that starts at `pointer`, with `stride` bytes from lane to lane.
void prefetchRow(Gang& gang, const llvm::CallInst& guess, llvm::Value* pointer, unsigned row,
                 int64_t stride);

// Where each thread has a struct of its own, too large for a row to be one vector, fetches those of
// later threads.
void prefetchStructs(Gang& gang, const Access& access);

}  // namespace hostwarp::compiler
