// hostwarp-clang: clang, with the rules in this folder. hostwarp-cc runs it in place of nvcc's
// front end and of GCC, and CMake links with it. Under the name ld.lld, it is that linker.
#include <clang/Basic/Stack.h>
#include <clang/Driver/Compilation.h>
#include <clang/Driver/Driver.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/FrontendTool/Utils.h>
#include <clang/Options/Options.h>
#include <lld/Common/Driver.h>
#include <llvm/Option/ArgList.h>
#include <llvm/Support/InitLLVM.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Support/VirtualFileSystem.h>
#include <llvm/TargetParser/Host.h>

#include "compiler/source/language/host_pass.h"
#include "os/installation.h"

LLD_HAS_DRIVER(elf)

namespace {

using namespace clang;
using Arguments = SmallVector<const char*>;

// Builds give GCC many flags for its optimiser that clang has never heard of.
void dropGccFlags(Arguments& arguments, DiagnosticsEngine& messages) {
  unsigned missingIndex = 0, missingCount = 0;
  const llvm::opt::InputArgList parsed =
      getDriverOptTable().ParseArgs(ArrayRef(arguments).drop_front(), missingIndex, missingCount,
                                    llvm::opt::Visibility(options::ClangOption));
  for (const llvm::opt::Arg* flag : llvm::reverse(parsed)) {
    auto* place = arguments.begin() + 1 + flag->getIndex();
    const StringRef text = *place;
    const llvm::opt::Option& option = flag->getOption();
    if (!option.matches(options::OPT_UNKNOWN) && !option.hasFlag(options::Unsupported)) continue;
    if (!text.starts_with("-f") && !text.starts_with("-m")) continue;
    if (!parsed.hasArg(options::OPT_w))
      messages.Report(messages.getCustomDiagID(DiagnosticsEngine::Warning,
                                               "ignoring %0, which clang does not have"))
          << text;
    arguments.erase(place);
  }
}

bool compile(ArrayRef<const char*> arguments, DiagnosticsEngine& messages) {
  auto invocation = std::make_shared<CompilerInvocation>();
  if (!CompilerInvocation::CreateFromArgs(*invocation, arguments, messages)) return false;
  if (const LangOptions& language = invocation->getLangOpts();
      language.CUDA && !language.CUDAIsDevice)
    invocation->getCodeGenOpts().PassBuilderCallbacks.emplace_back(hostwarp::language::addHostPass);
  CompilerInstance compiler(std::move(invocation));
  compiler.createVirtualFileSystem();
  compiler.createDiagnostics();
  return ExecuteCompilerInvocation(&compiler);
}

}  // namespace

int main(int count, char** words) {
  const llvm::InitLLVM crashReports(count, words);
  llvm::setBugReportMsg("hostwarp: the compiler crashed, which is a bug in Hostwarp\n");
  if (llvm::sys::path::filename(words[0]) == "ld.lld") {
    return lld::lldMain({words, words + count}, llvm::outs(), llvm::errs(),
                        {{lld::Gnu, &lld::elf::link}})
        .retCode;
  }
  noteBottomOfStack();
  llvm::InitializeAllTargets();
  llvm::InitializeAllTargetMCs();
  llvm::InitializeNativeTargetAsmPrinter();
  llvm::InitializeNativeTargetAsmParser();

  DiagnosticOptions style;
  TextDiagnosticPrinter printer(llvm::errs(), style);
  printer.setPrefix("hostwarp");
  DiagnosticsEngine messages(DiagnosticIDs::create(), style, &printer, /*ShouldOwnClient=*/false);
  Arguments arguments(words, words + count);
  llvm::BumpPtrAllocator memory;
  if (llvm::Error error = driver::expandResponseFiles(arguments, /*ClangCLMode=*/false, memory)) {
    llvm::logAllUnhandledErrors(std::move(error), llvm::errs(), "hostwarp: ");
    return EXIT_FAILURE;
  }
  dropGccFlags(arguments, messages);
  ProcessWarningOptions(messages, *CreateAndPopulateDiagOpts(arguments),
                        *llvm::vfs::getRealFileSystem(), /*ReportDiags=*/false);
  arguments.insert(arguments.begin() + 1, "--driver-mode=g++");

  // Whoever built LLVM, the headers and libraries are the system's.
  llvm::Triple machine(llvm::sys::getProcessTriple());
  machine.setVendor(llvm::Triple::PC);
  using hostwarp::os::installedPath;
  driver::Driver driver(installedPath("libexec/hostwarp/hostwarp-clang"), machine.str(), messages);
  driver.ResourceDir = installedPath("libexec/hostwarp/clang");
  const std::unique_ptr<driver::Compilation> steps(driver.BuildCompilation(arguments));
  if (!steps || steps->containsError() || messages.hasErrorOccurred()) return EXIT_FAILURE;
  for (const driver::Command& step : steps->getJobs()) {
    const ArrayRef<const char*> flags = step.getArguments();
    const driver::Command* failed = nullptr;
    if (StringRef(flags.front()) == "-cc1" ? !compile(flags.drop_front(), messages)
                                           : steps->ExecuteCommand(step, failed) != 0)
      return EXIT_FAILURE;
  }
  return EXIT_SUCCESS;
}
