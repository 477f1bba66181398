// hostwarp-cc: compiles CUDA source for Hostwarp, and takes nvcc's place in a build.
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/raw_ostream.h>

#include "image/device_choice.h"
#include "os/installation.h"
#include "os/message.h"
#include "tools/cc/compiler.h"
#include "tools/cc/device_link.h"

namespace hostwarp::cc {
namespace {

class CcInvocation {
 public:
  explicit CcInvocation(const CcOptions& options)
      : options_(options),
        toolkit_(chooseToolkit(options)),
        tools_(options),
        compiler_(options, toolkit_, tools_) {}

  int run() {
    if (options_.verbose) showSettings();
    if (llvm::none_of(options_.inputs,
                      [](const Input& input) { return input.kind != Input::Kind::LinkerFlag; }))
      throw CcFailure("no input files; see --help");
    switch (options_.goal) {
      case Goal::Object:
        return forEachSource(&Compiler::makeObject, ".o");
      case Goal::Module:
        return forEachSource(&Compiler::makeModule, options_.moduleSuffix);
      case Goal::Preprocessed:
        return forEachSource(&Compiler::preprocess, "");
      case Goal::Dependencies:
        return forEachSource(&Compiler::listDependencies, "");
      case Goal::Archive:
        return archive();
      case Goal::DeviceLink:
        return linkDeviceCode();
      default:
        return link();
    }
  }

 private:
  // CMake learns about a CUDA compiler from lines like these.
  void showSettings() const {
    llvm::errs() << "#$ TOP=" << os::installedPath("") << "\n"
                 << "#$ NVVMIR_LIBRARY_DIR=" << os::installedPath("nvvm/libdevice") << "\n"
                 << "#$ PATH=" << llvm::sys::Process::GetEnv("PATH").value_or("") << "\n"
                 << "#$ INCLUDES=" << shellText(includeFlags()) << "\n"
                 << "#$ LIBRARIES=" << shellText(ownLibraryFolders() + toolkitLibraryFolder())
                 << "\n"
                 << "#$ TARGET=-arch compute_"
                 << options_.architectures.choose().architecture.text() << "\n";
    // For our toolchain file.
    if (toolkit_)
      llvm::errs() << "#$ TOOLKIT=" << llvm::sys::path::parent_path(toolkit_->include) << "\n";
  }

  CommandWords includeFlags() const {
    const CommandWords own = {"-I" + os::installedPath("include")};
    if (!toolkit_) return own + CommandWords{"-I" + os::installedPath("toolkit/include/cccl")};
    return CommandWords{"-I" + toolkit_->include, "-I" + toolkit_->include + "/cccl"} + own;
  }

  CommandWords toolkitLibraryFolder() const {
    return toolkit_ ? CommandWords{"-L" + toolkit_->libraries} : CommandWords{};
  }

  // The second has stand-ins for NVIDIA's static libraries.
  static CommandWords ownLibraryFolders() {
    return {"-L" + os::installedPath("lib"), "-L" + os::installedPath("lib/hostwarp")};
  }

  std::string outputOr(const std::string& usual) const {
    if (!options_.output.empty()) return options_.output;
    return options_.outputFolder.empty() ? usual : options_.outputFolder + "/" + usual;
  }

  // Without a suffix, the usual place is standard output.
  int forEachSource(auto make, const std::string& suffix) {
    CommandWords sources;
    for (const Input& input : options_.inputs)
      if (input.kind == Input::Kind::Source) sources.push_back(input.text);
    if (sources.empty()) throw CcFailure("no source files");
    if (sources.size() > 1 && !options_.output.empty())
      throw CcFailure("-o names one file, but there are several sources");
    for (const std::string& source : sources) {
      const bool prints = suffix.empty() && options_.output.empty();
      (compiler_.*make)(
          source, prints ? "-" : safe(outputOr(llvm::sys::path::stem(source).str() + suffix)));
    }
    return 0;
  }

  std::string safe(const std::string& output) const {
    for (const Input& input : options_.inputs)
      if (llvm::sys::fs::equivalent(input.text, output))
        throw CcFailure(output + " is both an input and the output");
    return output;
  }

  // The inputs, with an object in place of each source.
  std::vector<Input> compileSources() {
    std::vector<Input> inputs = options_.inputs;
    for (Input& input : inputs) {
      if (input.kind != Input::Kind::Source) continue;
      const std::string object = tools_.temporaryFile("o");
      compiler_.makeObject(input.text, object);
      input = {Input::Kind::File, object};
    }
    return inputs;
  }

  RelocatableUnits unitsIn(const std::vector<Input>& inputs) const {
    RelocatableUnits units;
    for (const Input& input : inputs) {
      if (options_.dryRun || input.text == "cudadevrt" || input.text.ends_with("libcudadevrt.a"))
        continue;
      if (input.kind == Input::Kind::File) units.addFile(input.text);
      if (input.kind == Input::Kind::Library) units.addLibrary(input.text, options_.libraryFolders);
    }
    return units;
  }

  int linkDeviceCode() {
    unitsIn(compileSources()).link(safe(outputOr("a_dlink.o")), tools_);
    return 0;
  }

  int archive() {
    const std::string output = safe(outputOr("a.a"));
    CommandWords command = {"ar", "qcs", output};
    for (const Input& input : compileSources())
      if (input.kind == Input::Kind::File) command.push_back(input.text);
    if (!options_.dryRun && llvm::sys::fs::remove(output))
      throw CcFailure("cannot replace " + output);
    return tools_.statusOf(command);
  }

  int link() {
    const std::string output = safe(outputOr("a.out"));
    const std::vector<Input> inputs = compileSources();
    CommandWords command = {hostCompilerOf(options_)};
    if (options_.hostCompiler.empty())
      command += {"-fuse-ld=lld", "-Qunused-arguments", "-Wno-unknown-warning-option"};
    if (options_.shared) command += {"-shared"};
    // An RPATH, unlike a RUNPATH, wins over an LD_LIBRARY_PATH that holds NVIDIA's libraries.
    command += {"-Xlinker", "--disable-new-dtags"};
    for (const char* folder : {"lib", "lib/openmp"})
      command += {"-Xlinker", "-rpath=" + os::installedPath(folder)};
    if (toolkit_) command += {"-Xlinker", "-rpath=" + toolkit_->libraries};
    command += ownLibraryFolders();
    for (const std::string& folder : options_.libraryFolders) command += {"-L" + folder};
    command += toolkitLibraryFolder();
    // What `hostwarp run` would preload, such as to make NVRTC keep its PTX. It must come first.
    if (!options_.shared)
      command += {"-Wl,--push-state,--no-as-needed,-lhostwarp_redirect,--pop-state"};

    for (const Input& input : inputs) {
      if (input.kind == Input::Kind::LinkerFlag) command += {"-Xlinker"};
      command += {(input.kind == Input::Kind::Library ? "-l" : "") + input.text};
    }
    if (const RelocatableUnits units = unitsIn(inputs);
        options_.linksDeviceCode && !units.empty()) {
      command += {tools_.temporaryFile("o")};
      units.link(command.back(), tools_);
    }
    command += options_.hostFlags + CommandWords{"-Wl,--as-needed"};
    if (options_.linksRuntime) command += {"-lcudart"};
    tools_.run(command + CommandWords{"-lstdc++", "-lm", "-o", output});

    if (options_.goal != Goal::Run) return 0;
    return tools_.statusOf(CommandWords{output.starts_with('/') ? output : "./" + output} +
                           options_.runArguments);
  }

  const CcOptions& options_;
  const std::optional<Toolkit> toolkit_;
  Tools tools_;
  Compiler compiler_;
};

int runCommandLine(const CommandWords& arguments) {
  const CcOptions options = parseOptions(arguments);
  if (options.goal == Goal::Help) {
    llvm::outs() << usage();
  } else if (options.goal == Goal::Version) {
    // Build tools match these phrases to tell which flags a compiler takes.
    llvm::outs() << "hostwarp-cc " HOSTWARP_VERSION
                    ", which takes the flags of nvcc: NVIDIA (R) Cuda compiler driver\n"
                 << "Stands in for release " << kCudaMajor << ".0, V" << kCudaMajor << ".0.0\n";
  } else if (options.goal == Goal::Architectures) {
    for (const abi::Capability target : image::emulatedCapabilities())
      llvm::outs() << options.architecturePrefix << target << "\n";
  } else {
    return CcInvocation(options).run();
  }
  return 0;
}

}  // namespace
}  // namespace hostwarp::cc

int main(int count, char** arguments) {
  try {
    return hostwarp::cc::runCommandLine({arguments + 1, arguments + count});
  } catch (const std::exception& failure) {
    if (*failure.what()) hostwarp::os::say(failure.what());
    return 1;
  }
}
