// The time that LLVM takes to make machine code grows as the square of a block's length, and when
// it optimises, of a function's too. These two keep it linear.
#pragma once

#include <cstddef>

namespace llvm {
class Function;
}

namespace hostwarp::compiler {

void cutLongBlocks(llvm::Function& function, size_t longest);

// Moves stretches of about so many instructions into functions of their own.
void outlinePieces(llvm::Function& function, size_t size);

}  // namespace hostwarp::compiler
