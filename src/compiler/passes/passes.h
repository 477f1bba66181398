// The passes that take kernel IR to the form that is widened: one function of scalar integers and
// floats. back_end.cpp lists them in order.
#pragma once

#include <llvm/Support/Error.h>

#include "compiler/ir/kernel_ir.h"
#include "compiler/ir/llvm_passes.h"

namespace hostwarp::compiler {

constexpr unsigned kCacheLine = 64;

// Removes what kernel IR says is ignored, and puts registers in SSA form.
void normalize(KernelIr& kernel);

// Computes generic addresses where local and constant ones are used. Needs normalize.
void restoreAddresses(KernelIr& kernel);

// Turns each indirect call into a choice among direct ones.
void resolveIndirectCalls(KernelIr& kernel);

// Faults where recursion would surely overflow the GPU's stack. Our frames differ in size from the
// GPU's, so the pass counts the GPU's bytes in a global of this name, which mergeSubroutines makes
// per-thread. Needs resolveIndirectCalls.
constexpr const char* kRecursionBytesVariable = "hw.recursion_bytes";
void limitRecursion(KernelIr& kernel);

// Lets the CPU flush subnormals, which costs nothing, if the kernel has operations that flush and
// none that could meet a subnormal and must not. Needs resolveIndirectCalls.
void chooseFlushing(KernelIr& kernel);

// Inlines every call but those that are recursive, or whose copies would take too much code or
// local memory.
void inlineCalls(KernelIr& kernel);

// Inlines the outermost call of a small function that may recurse. One that only seems recursive
// because of a function pointer mostly does not recurse, and then needs no stack. Needs
// inlineCalls.
void peelRecursion(KernelIr& kernel);

// Moves the functions that remain into the kernel. A call becomes a jump, with a frame on a stack
// in local memory, so every later pass sees a single control-flow graph. Needs inlineCalls.
void mergeSubroutines(KernelIr& kernel);

// Fuses multiplies with adds that allow it, much as nvcc and the GPU's assembler would.
void contract(KernelIr& kernel);

// Emits explicit code for the flushing that the CPU will not do. Needs chooseFlushing and contract.
void flushSubnormals(KernelIr& kernel);

// Gives shared variables their addresses, and reads those of other symbols from a table.
void bindSymbols(KernelIr& kernel);

// Makes a global access fault if its address is in shared or local memory. Needs bindSymbols.
void checkAddressSpaces(KernelIr& kernel);

// Replaces a shuffle of a constant, a parameter or the like by that value, as the GPU's assembler
// does. The result is then defined even if the source lane is inactive.
void foldShuffles(KernelIr& kernel);

// Folds in what the variant fixes, and derives every thread index from the flat one.
void specialize(KernelIr& kernel);

// Breaks aggregates, vectors and block copies into scalars. Only loads and stores keep vectors.
void flatten(KernelIr& kernel);

// Gives a NaN from arithmetic the GPU's bits, wherever they can be seen. Needs flatten.
void canonicalizeNaNs(KernelIr& kernel);

// Lets a loop that may be waiting for another thread give up its turn now and then.
// Every yield gets the operands of abi::Wait::Turn or, where it waits for one word, of Change.
void insertYields(KernelIr& kernel);

// When shuffled, leaves asynchronous copies and dependent launches to the engine.
void deferAsynchrony(KernelIr& kernel);

// When shuffled, lets the engine run others before each write to memory and each barrier, and show
// stale values where a fence is missing. Needs layOutLocals.
void insertInterference(KernelIr& kernel);

// Does all address arithmetic in integers; a pointer is made only to be accessed. Needs flatten.
void lowerPointers(KernelIr& kernel);

// Raises the granule of shared memory if the kernel could observe the alignment of its generic
// addresses. Needs lowerPointers.
void fitSharedMemory(KernelIr& kernel);

// Places arrays in local memory. One whose address is only used for accesses is interleaved across
// the warp, so that the same index in every lane is one vector. Needs lowerPointers.
constexpr const char* kInterleavedMark = "hw.interleaved";  // On the accesses to such an array.
void layOutLocals(KernelIr& kernel);

// Redirects an access through another thread's local pointer to the accessing thread's own
// variable, because on the GPU a local address is the same in all threads. Needs layOutLocals.
void ownLocalPointers(KernelIr& kernel);

// Rewrites arithmetic that LLVM would trap on, or make slow vector code for.
void lowerArithmetic(KernelIr& kernel);

// Gives every operation a value for all operands. The optimiser may have counted on a guard, which
// masked-off lanes have not passed. Needs lowerArithmetic.
void removePoison(KernelIr& kernel);

// If-converts a possibly divergent branch round a few cheap operations into selects. Needs
// lowerArithmetic.
void selectShortBranches(KernelIr& kernel);

// Rewrites a loop variable that starts differently in each thread, but moves alike in all, as
// start + distance. The distance is then a scalar. Needs lowerPointers.
void separateInductions(KernelIr& kernel);

// LLVM sign-extends a 32-bit index by keeping it in the high half of a 64-bit word and shifting it
// down. This restores the 32-bit form, which shape analysis can prove linear, and narrows 64-bit
// arithmetic whose result is truncated to 32 bits. Needs separateInductions.
void narrowIndices(KernelIr& kernel);

// Rewrites an index in a loop as a thread's own start, which is computed before the loop, plus an
// offset that all threads share. The test for contiguous lanes can then be hoisted out of the loop.
// Needs narrowIndices.
void separateOffsets(KernelIr& kernel);

// Prefetches the address that each global access will probably have a few iterations, or a few
// blocks, from now. The hardware prefetcher cannot: a kernel's strides are long, and masked loads
// do not train it. Needs separateInductions.
void insertPrefetches(KernelIr& kernel);

// Marks the stores to arrays that the kernel only writes, which may then go past the caches. The
// mark holds the offset of the parameter that points to the array. Needs lowerPointers.
constexpr const char* kStreamsMark = "hw.streams";
void markStreamingStores(KernelIr& kernel);

// Checks each address's alignment, with as few tests as possible. Needs lowerPointers.
void checkAlignment(KernelIr& kernel);

// Merges matrix products that have the same A into one wider product, so that A is unpacked only
// once.
void mergeProducts(KernelIr& kernel);

// Folds a load or store into the matrix routine that consumes or produces its words. Every pass
// that looks at accesses must come first.
void fuseTileAccesses(KernelIr& kernel);

// Keeps the operands and results of matrix instructions in tile registers, which lie in the warp's
// memory. A sequence of such instructions is then only calls, and their accumulators need no saving
// at barriers. Needs fuseTileAccesses.
void placeTiles(KernelIr& kernel);

// Moves the inserts and extracts of each vector or struct beside the instruction that defines or
// uses it, so that only scalars pass between blocks. No optimisation may follow.
void gatherComponents(KernelIr& kernel);

// Makes the lanes take turns on a long path that is seldom taken, such as the reduction of a huge
// angle. It then needs only scalar code, however wide the gang. Needs gatherComponents.
void serializeRarePaths(KernelIr& kernel);

// Fails on whatever the passes above left that cannot be widened.
llvm::Error checkSupported(const KernelIr& kernel);

}  // namespace hostwarp::compiler
