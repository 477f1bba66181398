// The passes that take kernel IR to the form that is widened: one function of scalar integers and
// floats. back_end.cpp lists them in order.
#pragma once

#include <string>
#include <vector>

#include <llvm/Support/Error.h>

#include "abi/kernel.h"
#include "compiler/check/sites.h"

namespace llvm {
class DILocalVariable;
class DILocation;
class Function;
}  // namespace llvm

namespace hostwarp::compiler {

constexpr unsigned kCacheLine = 64;

// One that a debugger can print.
struct DebugVariable {
  llvm::DILocalVariable* description;
  llvm::DILocation* location;
  uint64_t offset;  // In its thread's frame.
};

// A kernel on its way through the passes, with the memory that they have laid out for it.
struct Kernel {
  llvm::Function& function;
  abi::Variant variant;
  bool prefersOneLane = false;

  std::vector<std::string> symbols;
  uint32_t sharedBytes = abi::kReservedSharedBytes;
  uint32_t sharedGranule = abi::kReservedSharedBytes;  // See abi::Code.
  uint64_t localBytes = 0;
  uint64_t plainLocalBytes = 0;  // Those that are not interleaved.
  bool usesStack = false;
  bool streamsStores = false;            // See markStreamingStores.
  bool cpuFlushes = false;               // It runs with the CPU set to flush subnormals.
  uint64_t frameBytesOfSubroutines = 0;  // One frame of each.
  bool needsSeparateArrays = false;      // See abi::Kernel.
  uint32_t counterCount = 0;             // These two as well.
  std::string coverageMap;
  uint32_t tileRegisters = 0;  // Of each warp.
  Sites sites;
  std::vector<DebugVariable> variables;
};

// Removes what kernel IR says is ignored, and puts registers in SSA form.
void normalize(Kernel& kernel);

// Computes generic addresses where local and constant ones are used. Needs normalize.
void restoreAddresses(Kernel& kernel);

// Turns each indirect call into a choice among direct ones.
void resolveIndirectCalls(Kernel& kernel);

// Faults where recursion surely overflows the GPU's stack. Our own frames have other sizes. It
// counts in a global of this name, which mergeSubroutines makes each thread's own. Needs
// resolveIndirectCalls.
constexpr const char* kRecursionBytesVariable = "hw.recursion_bytes";
void limitRecursion(Kernel& kernel);

// Lets the CPU flush subnormals, which costs nothing, if the kernel has operations that flush and
// none that could meet a subnormal and must not. Needs resolveIndirectCalls.
void chooseFlushing(Kernel& kernel);

// Inlines every call but those that are recursive, or whose copies would take too much code or
// local memory.
void inlineCalls(Kernel& kernel);

// Inlines the outermost call of a small function that may recurse. Through a pointer it mostly does
// not, and then needs no stack. Needs inlineCalls.
void peelRecursion(Kernel& kernel);

// Moves the functions that remain into the kernel. A call becomes a jump, with a frame on a stack
// in local memory, so every later pass sees a single control-flow graph. Needs inlineCalls.
void mergeSubroutines(Kernel& kernel);

// Fuses multiplies with adds that allow it, much as nvcc and the GPU's assembler would.
void contract(Kernel& kernel);

// Writes out the flushing that the CPU will not do. Needs chooseFlushing and contract.
void flushSubnormals(Kernel& kernel);

// Gives shared variables their addresses, and reads those of other symbols from a table.
void bindSymbols(Kernel& kernel);

// Tests the address of a global access, where it could be a shared or local one. Needs bindSymbols.
void checkAddressSpaces(Kernel& kernel);

// A shuffle of a constant, a parameter or the like gives that value even from an absent lane,
// because the GPU's assembler removes it.
void foldShuffles(Kernel& kernel);

// Folds in what the variant fixes, and derives every thread index from the flat one.
void specialize(Kernel& kernel);

// LLVM's own clean-up: thorough, and light.
void optimize(Kernel& kernel);
void tidy(Kernel& kernel);

// Makes every cycle a loop with one entry and one latch, and every branch two-way.
void canonicalizeLoops(llvm::Function& function);

// Breaks aggregates, vectors and block copies into scalars. Only loads and stores keep vectors.
void flatten(Kernel& kernel);

// Gives a NaN from arithmetic the GPU's bits, wherever they can be seen. Needs flatten.
void canonicalizeNaNs(Kernel& kernel);

// Lets a loop that may be waiting for another thread give up its turn now and then.
// Every yield gets the operands of abi::Wait::Turn or, where it waits for one word, of Change.
void insertYields(Kernel& kernel);

// When shuffled, leaves asynchronous copies and dependent launches to the engine.
void deferAsynchrony(Kernel& kernel);

// When shuffled, lets the engine run others before each write to memory and each barrier, and show
// stale values where a fence is missing. Needs layOutLocals.
void insertInterference(Kernel& kernel);

// Does all address arithmetic in integers; a pointer is made only to be accessed. Needs flatten.
void lowerPointers(Kernel& kernel);

// Raises the granule of shared memory if the kernel could tell. Needs lowerPointers.
void fitSharedMemory(Kernel& kernel);

// Places arrays in local memory. One whose address is only used for accesses is interleaved across
// the warp, so that the same index in every lane is one vector. Needs lowerPointers.
constexpr const char* kInterleavedMark = "hw.interleaved";  // On the accesses to such an array.
void layOutLocals(Kernel& kernel);

// On the GPU a local address is the same in all threads, so another thread's pointer leads to one's
// own variable. Needs layOutLocals.
void ownLocalPointers(Kernel& kernel);

// Rewrites arithmetic that LLVM would trap on, or make slow vector code for.
void lowerArithmetic(Kernel& kernel);

// Gives every operation a value for all operands. The optimiser may have counted on a guard, which
// lanes that are switched off have not passed. Needs lowerArithmetic.
void removePoison(Kernel& kernel);

// Where threads may disagree on a branch round a few quick operations, does them all and selects.
// Needs lowerArithmetic.
void selectShortBranches(Kernel& kernel);

// Rewrites a loop variable that starts differently in each thread, but moves alike in all, as
// start + distance. The distance is then a scalar. Needs lowerPointers.
void separateInductions(Kernel& kernel);

// Compilers extend a 32-bit index by keeping it in the high half of a word and shifting it down.
// This gives it back its 32 bits, where it can be seen to be linear. Wide arithmetic whose result
// is cut to 32 bits is done in those. Needs separateInductions.
void narrowIndices(Kernel& kernel);

// Rewrites an index in a loop as a thread's own start, which is computed before the loop, plus an
// offset that all threads share. How the lanes lie in memory is then found out only once. Needs
// narrowIndices.
void separateOffsets(Kernel& kernel);

// Guesses where each global access will be a few iterations, or a few blocks, from now. The
// processor cannot: a kernel's strides are long, and masked loads do not train it. Needs
// separateInductions.
void insertPrefetches(Kernel& kernel);

// Marks the stores to arrays that the kernel only writes, which may then go past the caches. The
// mark holds the offset of the parameter that points to the array. Needs lowerPointers.
constexpr const char* kStreamsMark = "hw.streams";
void markStreamingStores(Kernel& kernel);

// Checks each address's alignment, as seldom as will do. Needs lowerPointers.
void checkAlignment(Kernel& kernel);

// Makes one wider product of those that have the same A, which is then taken apart only once.
void mergeProducts(Kernel& kernel);

// Leaves a load or store to the matrix routine that takes or makes its words. Every pass that
// looks at accesses must come first.
void fuseTileAccesses(Kernel& kernel);

// Keeps what matrix instructions take and make in registers that lie in the warp's memory. A run of
// them is then only calls, and their sums need no saving at barriers. Needs fuseTileAccesses.
void placeTiles(Kernel& kernel);

// Puts the parts of each vector or struct beside the instruction that makes or takes it, so that
// only scalars pass between blocks. No optimisation may follow.
void gatherComponents(Kernel& kernel);

// Makes the lanes take turns on a long path that is seldom taken, such as the reduction of a huge
// angle. It then needs only scalar code, however wide the gang. Needs gatherComponents.
void serializeRarePaths(Kernel& kernel);

// Fails on whatever the passes above left that cannot be widened.
llvm::Error checkSupported(const Kernel& kernel);

}  // namespace hostwarp::compiler
