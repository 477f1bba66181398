#pragma once

namespace llvm {
class Function;
}

namespace hostwarp::compiler {

// For CPUs without mask registers: holds each mask as a vector of 32-bit lanes, as their
// comparisons give it and their blends take it. LLVM would pack it into bytes after each
// comparison, and take one of 64 lanes apart. Nothing but dead code removal may follow.
void holdMasksInVectors(llvm::Function& function, unsigned vectorBits);

}  // namespace hostwarp::compiler
