#include <llvm/IR/Module.h>

#include "compiler/analysis/live_bytes.h"
#include "compiler/back_end.h"
#include "compiler/ir/primitives.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {

using namespace llvm;

// The assembler reorders freely within a basic block, so only values that are live across a block's
// end or a barrier count.
unsigned estimateRegisters(Function& function) {
  constexpr unsigned kForAddressesAndTemporaries = 10, kRegisterBytes = 4;
  KernelIr kernel{function};
  normalize(kernel);
  restoreAddresses(kernel);
  const auto cannotMove = [](const Instruction& instruction) {
    return instruction.isTerminator() || isBarrier(primitiveOf(&instruction));
  };
  return mostBytesLiveAcross(function, cannotMove) / kRegisterBytes + kForAddressesAndTemporaries;
}

}  // namespace hostwarp::compiler
