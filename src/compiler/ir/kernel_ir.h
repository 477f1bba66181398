// What the back end's passes work on.
#pragma once

#include <string>
#include <vector>

#include "abi/kernel.h"
#include "compiler/ir/sites.h"

namespace llvm {
class DILocalVariable;
class DILocation;
class Function;
}  // namespace llvm

namespace hostwarp::compiler {

// A source variable that a debugger can print.
struct DebugVariable {
  llvm::DILocalVariable* description;
  llvm::DILocation* location;
  uint64_t offset;  // In its thread's frame.
};

// A kernel on its way through the passes, with the memory that they have laid out for it.
struct KernelIr {
  llvm::Function& function;
  abi::Variant variant;
  bool prefersOneLane = false;

  std::vector<std::string> symbols;
  uint32_t sharedBytes = abi::kReservedSharedBytes;
  uint32_t sharedGranule = abi::kReservedSharedBytes;  // See abi::Code.
  uint64_t localBytes = 0;
  uint64_t plainLocalBytes = 0;  // The part of localBytes that is not interleaved.
  bool usesStack = false;
  bool streamsStores = false;            // See markStreamingStores.
  bool cpuFlushes = false;               // Runs with the CPU set to flush subnormals.
  uint64_t frameBytesOfSubroutines = 0;  // The sum of their frame sizes.
  bool needsSeparateArrays = false;      // See abi::LoadedKernel.
  uint32_t counterCount = 0;             // See abi::LoadedKernel, for this and coverageMap.
  std::string coverageMap;
  uint32_t tileRegisters = 0;  // Of each warp.
  Sites sites;
  std::vector<DebugVariable> variables;
};

}  // namespace hostwarp::compiler
