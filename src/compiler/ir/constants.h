#pragma once

namespace llvm {
class Function;
}

namespace hostwarp::compiler {

// Computes by instructions each constant that is more than data: an expression, or a vector or
// aggregate with an address in it. They hide tables, and casts of shared addresses that are known.
void expandConstants(llvm::Function& function);

}  // namespace hostwarp::compiler
