// How kernel IR says that subnormal floats count as zero, as with .ftz.
#pragma once

#include <llvm/IR/Instruction.h>
#include <llvm/IR/Metadata.h>

namespace hostwarp::compiler {

// Metadata on an fadd, fsub, fmul, fdiv, fcmp, fpext, fptrunc or llvm.fma: each subnormal float
// among its operands and its result is a zero of that sign.
constexpr const char* kFlushesMark = "hw.flushes";

// Metadata on any other instruction or call whose result is acceptable whether or not the CPU
// flushes.
constexpr const char* kMayFlushMark = "hw.may_flush";

// The function attribute that, set to "dynamic", stops LLVM from assuming how subnormals behave.
constexpr const char* kDenormalAttribute = "denormal-fp-math";

inline void setMark(llvm::Instruction& instruction, const char* mark) {
  instruction.setMetadata(mark, llvm::MDNode::get(instruction.getContext(), {}));
}

}  // namespace hostwarp::compiler
