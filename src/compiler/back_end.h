// From kernel IR to native code.
#pragma once

#include <string>

#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/Error.h>

#include "abi/kernel.h"
#include "compiler/plan/recipe.h"

namespace llvm {
class Function;
}

namespace hostwarp::compiler {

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
