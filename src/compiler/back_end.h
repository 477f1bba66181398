// From kernel IR to native code.
#pragma once

#include <string>

#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/Error.h>

#include "abi/kernel.h"
#include "compiler/recipe.h"

namespace llvm {
class Function;
}

namespace hostwarp::compiler {

// The data layout of kernel IR.
constexpr const char* kKernelDataLayout = "e-p3:32:32-i64:64-i128:128-v16:16-v32:32-n16:32:64";
constexpr unsigned kSharedSpace = 3;
// Metadata on the sum of an alloca's address and a constant: a separate array starts there.
constexpr const char* kArrayStartMark = "hw.array";
// Metadata on a load: the GPU may serve it from a cache that does not see the kernel's own writes.
constexpr const char* kReadOnlyMark = "hw.read_only";
// Metadata on a store to an alloca: the stored value only stands in for one that the program never
// gave.
constexpr const char* kUnsetMark = "hw.unset";
// An attribute of each function that an indirect call may reach.
constexpr const char* kIndirectTargetMark = "hw-indirect";

struct CompileOptions {
  abi::Variant variant;
  Recipe recipe;
  std::string cpu;  // An LLVM name such as "x86-64-v3"; empty for this machine.
  uint32_t sharedGranule = abi::kReservedSharedBytes;  // That of the emulated device.
  uint32_t counterCount = 0;  // See abi::LoadedKernel, for this and coverageMap.
  std::string coverageMap;
};

// How a kernel will run, for `hostwarp inspect`.
struct Summary {
  unsigned width = 0;
  std::string reason;  // Why that width.
  std::string engine;  // How its blocks are run.
};

struct CompiledKernel {
  Summary summary;
  Prospects prospects;
  llvm::SmallVector<char, 0> object;  // ELF, to be linked as a shared object.
};

// How many registers the GPU's assembler would give a thread, erring low. Consumes the module.
unsigned estimateRegisters(llvm::Function& kernel);

// Both consume the kernel's module. An error names what is not supported.
llvm::Expected<Summary> summarizeKernel(llvm::Function& kernel, const CompileOptions& options);
llvm::Expected<CompiledKernel> compileKernel(llvm::Function& kernel, const CompileOptions& options);

}  // namespace hostwarp::compiler
