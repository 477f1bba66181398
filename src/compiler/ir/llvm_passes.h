// LLVM's own passes, which are all run from one file because their headers are slow to compile.
#pragma once

namespace llvm {
class Function;
class TargetMachine;
}  // namespace llvm

namespace hostwarp::compiler {

struct KernelIr;

// `optimize` is thorough, and `tidy` only removes redundant and dead code.
void optimize(KernelIr& kernel);
void tidy(KernelIr& kernel);

// Makes every cycle a loop with one entry and one latch, and every branch two-way.
void canonicalizeLoops(llvm::Function& function);

void promoteRegisters(llvm::Function& function);
void scalarizeVectors(llvm::Function& function);
void removeDeadCode(llvm::Function& function);
void removeDeadCycles(llvm::Function& function);  // Also values that only feed each other.

// canonicalizeLoops, and a phi at the exit for each value that is used outside its loop.
void closeLoops(llvm::Function& function);

// optimizeWide runs the few passes that speed up widened code, and tidyWide only those that make it
// quicker to compile.
void optimizeWide(llvm::Function& function, llvm::TargetMachine& machine);
void tidyWide(llvm::Function& function);

}  // namespace hostwarp::compiler
