// All that the compiler knows of the processor that it generates code for. x86.cpp implements it.
#pragma once

#include <memory>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

namespace llvm {
class IRBuilderBase;
class TargetMachine;
class Value;
}  // namespace llvm

namespace hostwarp::compiler {

struct VectorUnit {
  unsigned bits = 128;
  bool hasGathers = false;
  // Masks have registers of their own, and a masked access costs no more than a whole one.
  bool hasMaskRegisters = false;
  // The bytes of the smallest element that a masked load or store takes; 0 if there is none.
  unsigned smallestMaskedBytes = 0;
  // Shuffling between the halves of a register is slow, but loading each by itself costs no more.
  bool hasSeparateHalves = false;
  // The registers that one permuteWords can choose from; 0 if there is no such instruction.
  unsigned registersInPermute = 0;
  // With a table of more registers than this, choosing among them takes as long as a gather.
  unsigned mostTableRegisters = 0;

  bool canMask(unsigned bytes) const { return smallestMaskedBytes && bytes >= smallestMaskedBytes; }
};

// `cpu` is an LLVM name, or empty for this machine.
llvm::Expected<std::unique_ptr<llvm::TargetMachine>> createMachine(llvm::StringRef cpu);
VectorUnit vectorUnitOf(const llvm::TargetMachine& machine);

// Code for a CPU with more features than this one would die of an illegal instruction.
llvm::Error requireRunnableHere(llvm::StringRef cpu);

// Word i of the result is word sources[i] of the table, modulo the table's size.
llvm::Value* permuteWords(llvm::IRBuilderBase& builder, const VectorUnit& unit,
                          llvm::ArrayRef<llvm::Value*> table, llvm::Value* sources);

// Sets the default floating-point mode, or the one that flushes subnormal operands and results.
// `scratch` points to 32 bits.
void setFloatMode(llvm::IRBuilderBase& builder, llvm::Value* scratch, bool flushes);

// Orders the stores that went past the caches before all later ones.
void fenceStreamingStores(llvm::IRBuilderBase& builder);

}  // namespace hostwarp::compiler
