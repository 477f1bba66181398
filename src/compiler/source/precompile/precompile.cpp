#include "compiler/source/precompile/precompile.h"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>

#include "compiler/source/precompile/steps.h"
#include "image/program.h"
#include "ptx/error.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

// What nvcc would refuse to build must not work here.
Error checkAsPtxasDoes(const std::string& container, const SourceOptions& options) {
  const image::Program program({image::readContainerUnit(container)});
  if (!options.relocatable) {
    try {
      program.validate();
    } catch (const image::ImageError& error) {
      return createStringError(Twine(error.what()) + ", with -rdc=true");
    }
  }
  for (const std::string_view name : program.kernelNames()) {
    const image::KernelDescription& kernel = *program.kernel(name);
    const auto tooMuch = [&](const char* what, uint64_t bytes, uint64_t limit) {
      return createStringError("kernel " + image::demangled(kernel.name) + " has " + Twine(bytes) +
                               " bytes of " + what + "; the limit is " + Twine(limit));
    };
    if (kernel.sharedBytes > abi::kSharedBytesWithoutOptIn)
      return tooMuch("static shared memory", kernel.sharedBytes, abi::kSharedBytesWithoutOptIn);
    if (kernel.parameterBytes > abi::kMaxParameterBytes)
      return tooMuch("parameters", kernel.parameterBytes, abi::kMaxParameterBytes);
  }
  return Error::success();
}

}  // namespace

Expected<std::string> precompile(Module& module, MemoryBufferRef mathLibrary,
                                 const SourceOptions& options) {
  if (!module.getModuleInlineAsm().empty())
    return createStringError("inline PTX outside a function is not supported");

  adoptCudaRules(module, options);
  copySharedTables(module);
  readBuiltinVariables(module, options);
  if (Error error = linkMath(module, mathLibrary, options)) return error;
  defineOpenResults(module);  // Before the optimiser can count on what is undefined.
  declareInstructionsPure(module);
  optimize(module, options);  // Before intrinsics become PTX, which it cannot see through.
  // Clang fails to diagnose some throws in templates.
  if (module.getFunction("__cxa_throw"))
    return createStringError(
        "device code throws an exception; put that under #ifndef __CUDA_ARCH__");
  if (Error error = translateToPtx(module, options)) return error;

  auto entries = extractVariables(module);  // While their address spaces still say what they are.
  if (!entries) return entries.takeError();
  flattenAddressSpaces(module);
  widenCopies(module);
  polish(module, options);
  defineDivisions(module);
  markSignChanges(module);
  if (options.flushSubnormals) markFlushing(module);
  markReadOnlyLoads(module);
  demandOnlyAccessAlignment(module);  // After the optimiser has merged what it could.
  append_range(*entries, describeFunctions(module, options));

  std::string text;
  raw_string_ostream stream(text);
  if (verifyModule(module, &stream))
    return createStringError("internal error: the device code is no longer valid\n" + text);
  module.setTargetTriple({});
  WriteBitcodeToFile(module, stream);
  std::string container = image::writeContainer(*entries, text, options.devices);
  if (Error error = checkAsPtxasDoes(container, options)) return error;
  return container;
}

}  // namespace hostwarp::compiler
