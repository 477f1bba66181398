// From the bitcode that hostwarp-cc stored to kernel IR.
#pragma once

#include <memory>

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace hostwarp::image {
class Program;
}

namespace hostwarp::compiler {

// Reads one kernel and all that it can reach, and links the device library. `kernel` names the
// kernel's function in the result. `instrument` gets the functions as they were stored.
llvm::Expected<std::unique_ptr<llvm::Module>> lowerSourceKernel(
    llvm::LLVMContext& context, const image::Program& program, llvm::StringRef kernel,
    bool isChecked, llvm::function_ref<void(llvm::Module&)> instrument = {});

}  // namespace hostwarp::compiler
