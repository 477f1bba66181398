// nvcc writes expf out around an ex2, with a multiply-add that rounds down. Both are cheap on a GPU
// and expensive here, so the whole sequence is worth recognising.
#pragma once

namespace llvm {
class Function;
}

namespace hostwarp::compiler::lowering {

// Turns each such sequence into one call of the device library, which is linked afterwards.
void recognizeExponentials(llvm::Function& function);

}  // namespace hostwarp::compiler::lowering
