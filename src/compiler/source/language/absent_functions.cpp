// nvcc builds a __host__ __device__ function that calls a function of one side only. On the other
// side its host code then exits, and its device code does anything at all. Ours fails an assertion.
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "compiler/source/language/overrides.h"
#include "compiler/source/language/rules.h"

namespace hostwarp::language {
namespace {

// The mark is a warning attribute, since clang passes those on to declarations in its IR.
constexpr StringRef kMark = "hostwarp-absent", kAttributeInIr = "dontcall-warn";

bool isAbsent(const llvm::Function& function) {
  return function.getFnAttribute(kAttributeInIr).getValueAsString() == kMark;
}

// What a `throw` and the built-ins become in the host's constexpr functions, which a kernel may
// call.
bool isInHostLibrary(const llvm::Function& function) {
  return function.isDeclaration() &&
         llvm::is_contained({"__cxa_rethrow", "abort", "memchr", "memcmp", "strlen"},
                            function.getName());
}

void defineAsFailure(llvm::Function& function, bool isOnDevice) {
  llvm::Module& module = *function.getParent();
  const std::string name = llvm::demangle(function.getName());
  function.deleteBody();
  function.setComdat(nullptr);
  function.setAttributes(function.getAttributes().removeFnAttributes(module.getContext()));
  function.setLinkage(llvm::GlobalValue::InternalLinkage);

  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(module.getContext(), "", &function));
  const auto text = [&](StringRef value) { return builder.CreateGlobalString(value); };
  SmallVector<llvm::Value*> arguments = {text(isOnDevice ? "the device calls no __host__ function"
                                                         : "the host calls no __device__ function"),
                                         text(module.getSourceFileName()), builder.getInt32(0),
                                         text(name)};
  if (isOnDevice) arguments.push_back(builder.getInt64(sizeof(char)));
  const auto types = llvm::map_to_vector(arguments, [](auto* value) { return value->getType(); });
  builder.CreateCall(
      module.getOrInsertFunction(isOnDevice ? "__assertfail" : "__assert_fail",
                                 llvm::FunctionType::get(builder.getVoidTy(), types, false)),
      arguments);
  builder.CreateUnreachable();
}

}  // namespace

void markAbsent(FunctionDecl& function) {
  for (FunctionDecl* declaration : function.redecls())
    if (!declaration->hasAttr<ErrorAttr>())
      declaration->addAttr(
          ErrorAttr::CreateImplicit(function.getASTContext(), kMark, {}, ErrorAttr::GNU_warning));
}

// Clang would compile a method that is defined in its class, whichever side that is for.
void nvcc::generateCode(void* generator, GlobalDecl declaration, llvm::Function* function,
                        const void* signature) {
  if (!isAbsent(*function)) return stock::generateCode(generator, declaration, function, signature);
  llvm::IRBuilder<>(llvm::BasicBlock::Create(function->getContext(), "", function))
      .CreateUnreachable();
}

void nvcc::emitBackendOutput(CompilerInstance& compiler, CodeGenOptions& options, StringRef layout,
                             llvm::Module* module, BackendAction action,
                             IntrusiveRefCntPtr<llvm::vfs::FileSystem> files,
                             std::unique_ptr<raw_pwrite_stream> output, BackendConsumer* consumer) {
  const bool isOnDevice = compiler.getLangOpts().CUDAIsDevice;
  for (llvm::Function& function : *module)
    if (isAbsent(function) || (isOnDevice && isInHostLibrary(function)))
      defineAsFailure(function, isOnDevice);
  stock::emitBackendOutput(compiler, options, layout, module, action, std::move(files),
                           std::move(output), consumer);
}

}  // namespace hostwarp::language
