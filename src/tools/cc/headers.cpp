#include "tools/cc/headers.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Regex.h>

#include "cpu/identity.h"
#include "tools/cc/tools.h"

namespace hostwarp::cc {
namespace {

namespace fs = llvm::sys::fs;

std::optional<Toolkit> toolkitIn(const std::string& root) {
  for (const std::string& folder : {root + "/" + cpu::kToolkitFolder, root}) {
    const std::string include = folder + "/include";
    if (!fs::exists(include + "/crt/host_defines.h") || !fs::exists(include + "/cuda.h")) continue;
    const std::string header = readFile(include + "/cuda.h");
    llvm::SmallVector<llvm::StringRef> match;
    Toolkit toolkit{include, folder + "/lib"};
    if (llvm::Regex("#define CUDA_VERSION ([0-9]+)").match(header, &match) &&
        !match[1].getAsInteger(10, toolkit.version) && toolkit.version / 1000 == kCudaMajor)
      return toolkit;
  }
  return std::nullopt;
}

std::optional<Toolkit> installedToolkit() {
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"})
    if (const auto root = llvm::sys::Process::GetEnv(variable))
      if (auto toolkit = toolkitIn(*root)) return toolkit;
  const auto nvcc = llvm::sys::findProgramByName("nvcc");
  llvm::SmallString<128> path;
  if (!nvcc || fs::real_path(*nvcc, path)) return std::nullopt;
  return toolkitIn(llvm::sys::path::parent_path(llvm::sys::path::parent_path(path)).str());
}

}  // namespace

std::optional<Toolkit> chooseToolkit(const CcOptions& options) {
  const std::string choice = !options.headers.empty()
                                 ? options.headers
                                 : llvm::sys::Process::GetEnv("HOSTWARP_CUDA_HEADERS").value_or("");
  if (choice == "builtin") return std::nullopt;
  if (choice == "auto" || choice.empty()) return installedToolkit();
  if (auto toolkit = choice == "toolkit" ? installedToolkit() : toolkitIn(choice)) return toolkit;
  throw CcFailure("--cuda-headers=" + choice + ": found no CUDA " + std::to_string(kCudaMajor) +
                  " toolkit; give auto, builtin, toolkit, or a toolkit's folder");
}

}  // namespace hostwarp::cc
