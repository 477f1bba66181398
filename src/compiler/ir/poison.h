// The operations that LLVM leaves undefined for some operands.
#pragma once

namespace llvm {
class Instruction;
}

namespace hostwarp::compiler {

// Whether the instruction can give poison for defined operands, other than by its flags. Branch
// conditions do not count as proof, because masked-off lanes compute too.
bool mayGivePoison(const llvm::Instruction& instruction);

}  // namespace hostwarp::compiler
