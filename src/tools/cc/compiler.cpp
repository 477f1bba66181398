#include "tools/cc/compiler.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

#include "compiler/source/precompile/precompile.h"
#include "image/module_text.h"
#include "os/installation.h"
#include "tools/cc/device_lines.h"
#include "tools/cc/inline_ptx_check.h"

namespace hostwarp::cc {
namespace {

// nvcc and GCC accept these, or only warn.
const CommandWords kLenient = {"-Wno-error=c++11-narrowing",
                               "-Wno-error=register",
                               "-Wno-error=reserved-user-defined-literal",
                               "-Wno-error=non-pod-varargs",
                               "-Wno-error=missing-template-arg-list-after-template-kw",
                               "-Wno-error=implicit-function-declaration",
                               "-Wno-error=implicit-int",
                               "-Wno-error=int-conversion",
                               "-Wno-error=incompatible-pointer-types",
                               "-Wno-error=incompatible-function-pointer-types",
                               "-Wno-error=return-mismatch",
                               "-Wno-vla-cxx-extension",
                               "-Wno-unknown-warning-option",
                               "-Wno-ignored-optimization-argument",
                               "-Qunused-arguments"};

// These follow the user's flags. Clang warns of much that GCC does not, which must not fail a build
// with -Werror; and since its version 18 it names some templates otherwise than GCC's objects do.
const CommandWords kLikeGcc = {"-Wno-error", "-fclang-abi-compat=17"};

bool isForFamily(const abi::Architecture& target) {
  return target.reach == abi::Architecture::Reach::Family;
}

// Clang has no targets such as sm_120f, which differ from the plain one by a macro.
std::string clangsNameFor(const abi::Architecture& target) {
  return isForFamily(target) ? std::to_string(target.capability) : target.text();
}

bool fuses(const CcOptions& options) {
  return options.fuses && (!options.deviceDebug || options.optimizesDebug);
}

}  // namespace

std::string hostCompilerOf(const CcOptions& options) {
  if (options.hostCompiler.empty()) return clangPath();
  return options.hostCompiler + (llvm::sys::fs::is_directory(options.hostCompiler) ? "/g++" : "");
}

std::string Compiler::languageOf(const std::string& source) const {
  if (!options_.language.empty()) return options_.language;
  const llvm::StringRef suffix = llvm::sys::path::extension(source);
  if (suffix == ".cu" || suffix == ".c") return suffix.drop_front().str();
  if (suffix == ".cc" || suffix == ".cpp" || suffix == ".cxx") return "c++";
  throw CcFailure(source + ": unknown kind of file; name its language with -x");
}

CommandWords Compiler::cudaFlags(const std::string& source) const {
  const abi::Architecture target = options_.architectures.choose().architecture;
  const unsigned minor = toolkit_ ? toolkit_->version % 1000 / 10 : 0;
  CommandWords flags = {"-nocudainc",
                        "-nocudalib",
                        "--cuda-path=/nonexistent",
                        "--no-offload-new-driver",
                        "--cuda-gpu-arch=sm_" + clangsNameFor(target),
                        "-Xclang",
                        "-target-sdk-version=12.9",  // Chooses how kernels are launched.
                        "-Wno-unknown-cuda-version",
                        "-Wno-unknown-pragmas",
                        "-Wno-ignored-attributes",
                        "-D__CUDACC__",
                        "-D__CUDACC_VER_MAJOR__=" + std::to_string(kCudaMajor),
                        "-D__CUDACC_VER_MINOR__=" + std::to_string(minor),
                        "-D__CUDACC_VER_BUILD__=0",
                        "-D__CUDA_ARCH_LIST__=" + std::to_string(10 * target.capability),
                        "-include",
                        os::installedPath("include/hostwarp/device/prelude.h")};
  if (options_.deviceDebug) flags += {"-D__CUDACC_DEBUG__"};
  if (options_.perThreadStream) flags += {"-Xclang", "-fgpu-default-stream=per-thread"};
  if (options_.relocatable) {
    // Sets this unit's static names apart from every other's, and must be the same on both sides.
    llvm::SmallString<128> path(source);
    if (const std::error_code error = llvm::sys::fs::make_absolute(path))
      throw CcFailure(source + ": " + error.message());
    const std::string identity = path.str().str() + shellText(options_.preprocessorFlags);
    flags += {"-fgpu-rdc", "-cuid=" + llvm::utohexstr(llvm::xxh3_64bits(identity))};
  } else {
    flags += {"-fuse-cuid=none"};
  }
  return flags;
}

// These follow the host's flags, and undo those that mean nothing on a device.
CommandWords Compiler::deviceFlags() const {
  CommandWords flags = {"--cuda-device-only",
                        "--cuda-feature=+ptx88",
                        "-w",
                        "-g0",
                        "-fno-lto",
                        "-fno-sanitize=all",
                        "-fno-fast-math",
                        "-fno-math-errno",
                        "-fno-strict-aliasing",
                        "-fno-strict-return",
                        "-fcf-protection=none",
                        "-fvisibility=default",
                        "-U_FORTIFY_SOURCE",
                        fuses(options_) ? "-ffp-contract=fast" : "-ffp-contract=off",
                        "-Xclang",
                        "-disable-llvm-passes"};
  if (const abi::Architecture target = options_.architectures.choose().architecture;
      isForFamily(target))
    flags += {"-D__CUDA_ARCH_FAMILY_SPECIFIC__=" + std::to_string(10 * target.capability)};
  // Clang leaves OpenMP off here, but still reads the host's code, which may test for it. This is
  // GCC 12's version; a later one makes omp.h use directives.
  if (llvm::is_contained(options_.hostFlags, "-fopenmp")) flags += {"-D_OPENMP=201511"};
  if (options_.flushSubnormals) flags += {"-fgpu-flush-denormals-to-zero"};
  if (options_.deviceDebug)
    return flags + CommandWords{"-O0", "-g", "-Xclang", "-disable-O0-optnone"};
  if (options_.lineInfo) flags += {"-Xclang", "-debug-info-kind=line-tables-only"};
  return flags + CommandWords{"-O3"};
}

CommandWords Compiler::command(const std::string& source, Side side) const {
  const std::string language = languageOf(source);
  const bool isCuda = language == "cu";
  CommandWords words = {isCuda ? clangPath() : hostCompilerOf(options_)};
  if (words.front() == clangPath()) words += kLenient;
  if (isCuda) words += cudaFlags(source);
  if (toolkit_) words += {"-isystem", toolkit_->include, "-isystem", toolkit_->include + "/cccl"};
  words += options_.preprocessorFlags;
  words += {"-isystem", os::installedPath("include")};
  if (!toolkit_)
    words += {"-isystem", os::installedPath("toolkit/include/cccl"), "-isystem",
              os::installedPath("toolkit/include")};
  if (language != "c" && !options_.standard.empty()) words += {options_.standard};
  if (options_.shared) words += {"-fPIC"};
  words += options_.hostFlags;
  if (words.front() == clangPath()) words += kLikeGcc;
  if (isCuda) words += side == Side::Device ? deviceFlags() : CommandWords{"--cuda-host-only"};
  return words + CommandWords{"-x", isCuda ? "cuda" : language, source};
}

std::string Compiler::dependencyFileOf(const std::string& product) const {
  if (!options_.dependencyFile.empty()) return options_.dependencyFile;
  llvm::SmallString<128> path(product);
  llvm::sys::path::replace_extension(path, ".d");
  return path.str().str();
}

CommandWords Compiler::dependencyFlags(const std::string& product, const std::string& file) const {
  if (options_.dependencyFlags.empty()) return {};
  const bool isNamed = !options_.dependencyTarget.empty();
  return options_.dependencyFlags + CommandWords{isNamed ? "-MT" : "-MQ",
                                                 isNamed ? options_.dependencyTarget : product,
                                                 "-MF", file};
}

// nvcc reads a template's body only when it is instantiated, so it overlooks a type that is
// completed later, and any fault in a template that is not used. Clang can do so too, but then
// finds overloads that were declared later. So that is only for a file that it would otherwise
// refuse.
CommandWords Compiler::runDelayingTemplatesIfNeeded(const CommandWords& command) {
  const std::string messages = tools_.temporaryFile("txt");
  const bool failed = tools_.statusOf(command, messages) != 0;
  CommandWords delay = {"-fdelayed-template-parsing", "-Wno-delayed-template-parsing-in-cxx20"};
  if (failed && tools_.statusOf(command + delay, "") == 0) return delay;
  llvm::errs() << readFile(messages);
  if (failed) throw CcFailure("");
  return {};
}

CommandWords Compiler::placeholderFlags(const std::string& text) {
  const std::string source = tools_.temporaryFile("c"), bitcode = tools_.temporaryFile("bc");
  writeFile(source, text);
  tools_.run({clangPath(), "-x", "c", "-g", "-fPIC", "-emit-llvm", "-c", source, "-o", bitcode});
  return {"-Xclang", "-mlink-bitcode-file", "-Xclang", bitcode};
}

CommandWords Compiler::compileDeviceCode(const std::string& source, const std::string& module,
                                         const CommandWords& flags) {
  const std::string bitcodeFile = tools_.temporaryFile("bc");
  CommandWords hostFlags = runDelayingTemplatesIfNeeded(
      command(source, Side::Device) + flags + CommandWords{"-emit-llvm", "-c", "-o", bitcodeFile});
  if (options_.dryRun) return hostFlags;

  const std::string math = readFile(os::installedPath("libexec/hostwarp/math.bc"));
  llvm::LLVMContext context;
  context.setDiscardValueNames(true);  // They would be read at each cold start.
  const auto code =
      orFail(llvm::parseBitcodeFile({readFile(bitcodeFile), source}, context), source);
  if (options_.deviceDebug) hostFlags += placeholderFlags(placeholderForLinesOf(*code));
  const BuildTarget target = options_.architectures.choose();
  image::AssemblerOptions assembler{.neverFuses = !fuses(options_)};
  assembler.read(options_.assemblerFlags);
  const compiler::SourceOptions settings = {.target = target.architecture.capability,
                                            .devices = target.devices,
                                            .assembler = assembler,
                                            .relocatable = options_.relocatable,
                                            .debug = options_.deviceDebug,
                                            .flushSubnormals = options_.flushSubnormals,
                                            .fastMath = options_.fastMath};
  const std::string container =
      orFail(compiler::precompile(*code, {math, "math"}, settings), source);
  checkInlinePtx(*code, target.architecture, source);
  const bool isText = options_.goal == Goal::Module && options_.moduleSuffix == ".ptx";
  writeFile(module, isText ? image::containerAsText(container) : container);
  return hostFlags;
}

void Compiler::makeModule(const std::string& source, const std::string& module) {
  if (languageOf(source) != "cu")
    throw CcFailure(source + ": only CUDA source makes a module; add -x cu");
  compileDeviceCode(source, module, dependencyFlags(module, dependencyFileOf(module)));
}

void Compiler::makeObject(const std::string& source, const std::string& object) {
  // On the way to a program, the object is temporary and the rule is the program's.
  const std::string& product =
      options_.goal == Goal::Object || options_.output.empty() ? object : options_.output;
  const std::string rules = dependencyFileOf(product);
  const CommandWords host = command(source, Side::Host) + dependencyFlags(product, rules) +
                            CommandWords{"-c", "-o", object};
  if (languageOf(source) != "cu") return tools_.run(host);

  const std::string module = tools_.temporaryFile("module"),
                    deviceRules = tools_.temporaryFile("d");
  const CommandWords hostFlags =
      compileDeviceCode(source, module, dependencyFlags(product, deviceRules));
  tools_.run(host + hostFlags +
             CommandWords{"-Xclang", "-fcuda-include-gpubinary", "-Xclang", module});
  // Either side may include headers that the other does not.
  if (options_.writesDependencies && !options_.dryRun)
    writeFile(rules, readFile(rules) + readFile(deviceRules));
}

void Compiler::preprocess(const std::string& source, const std::string& output) const {
  tools_.run(command(source, Side::Device) + CommandWords{"-E", "-o", output});
}

void Compiler::listDependencies(const std::string& source, const std::string& output) const {
  llvm::SmallString<128> object(options_.outputFolder);
  llvm::sys::path::append(object, llvm::sys::path::stem(source) + ".o");
  const std::string& file = options_.dependencyFile.empty() ? output : options_.dependencyFile;
  tools_.run(command(source, Side::Host) + dependencyFlags(object.str().str(), file));
}

}  // namespace hostwarp::cc
