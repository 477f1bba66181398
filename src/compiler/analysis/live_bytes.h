// How much a GPU must keep for a thread, whatever its assembler does.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/Function.h>

namespace hostwarp::compiler {

// The most bytes of values that outlive any one of the chosen instructions. What could be computed
// again from parameters, indices and constants, or by adding a constant, does not count.
uint64_t mostBytesLiveAcross(llvm::Function& function,
                             llvm::function_ref<bool(const llvm::Instruction&)> isChosen);

}  // namespace hostwarp::compiler
