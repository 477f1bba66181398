#pragma once

namespace llvm {
class Function;
}

namespace hostwarp::compiler {

// Expands constant expressions, and constant vectors or aggregates that hold an address, into
// instructions. They would otherwise hide tables, and casts of known shared addresses.
void expandConstants(llvm::Function& function);

}  // namespace hostwarp::compiler
