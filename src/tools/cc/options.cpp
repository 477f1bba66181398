#include "tools/cc/options.h"

#include <deque>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Allocator.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/StringSaver.h>

namespace hostwarp::cc {
namespace {

using llvm::StringRef;
using Text = const std::string&;

CommandWords shellWords(StringRef text) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeGNUCommandLine(text, saver, words);
  return {words.begin(), words.end()};
}

// A comma stays if it is escaped or quoted.
CommandWords listItems(StringRef list) {
  CommandWords items(1);
  bool quoted = false;
  for (; !list.empty(); list = list.drop_front()) {
    quoted ^= list.front() == '"';
    if (list.starts_with("\\,"))
      items.back() += (list = list.drop_front()).front();
    else if (list.front() == ',' && !quoted)
      items.emplace_back();
    else
      items.back() += list.front();
  }
  std::erase(items, "");
  return items;
}

Text oneOf(Text value, std::initializer_list<StringRef> allowed) {
  if (llvm::is_contained(allowed, value))
    return value;  // NOLINT(bugprone-return-const-ref-from-parameter)
  throw CcFailure("'" + value + "' is not one of " + llvm::join(allowed, ", "));
}

bool truth(Text value) { return oneOf(value, {"true", "false"}) == "true"; }

void addLinkerFlags(CcOptions& options, Text flags) {
  for (Text flag : shellWords(flags)) options.inputs.push_back({Input::Kind::LinkerFlag, flag});
}

void define(CcOptions& options, Text macro) {
  options.perThreadStream |= macro.starts_with("CUDA_API_PER_THREAD_DEFAULT_STREAM");
  options.preprocessorFlags.push_back("-D" + macro);
}

void wantModule(CcOptions& options, const char* suffix) {
  options.goal = Goal::Module;
  options.moduleSuffix = suffix;
}

enum Takes { Nothing, Value, List };

struct Flag {
  StringRef name, shortName;
  Takes takes;
  void (*apply)(CcOptions&, Text value);  // Null if the flag changes nothing here.
  StringRef help;
};

#define DO(...) []([[maybe_unused]] CcOptions& o, [[maybe_unused]] Text value) { __VA_ARGS__; }
#define ADD(words, ...) DO(o.words.insert(o.words.end(), {__VA_ARGS__}))

// clang-format off
const Flag kFlags[] = {
    {"output-file", "o", Value, DO(o.output = value), "Where to write"},
    {"output-directory", "odir", Value, DO(o.outputFolder = value), "The folder to write in"},
    {"compile", "c", Nothing, DO(o.goal = Goal::Object), "Make objects"},
    {"device-w", "dw", Nothing, DO(o.goal = Goal::Object, o.relocatable = false), "-c -rdc=false"},
    {"device-c", "dc", Nothing, DO(o.goal = Goal::Object, o.relocatable = true), "-c -rdc=true"},
    {"device-link", "dlink", Nothing, DO(o.goal = Goal::DeviceLink), "Link device code into an object"},
    {"link", "link", Nothing, DO(o.goal = Goal::Program), "Make a program (the default)"},
    {"shared", "shared", Nothing, DO(o.shared = true), "Make a shared library"},
    {"lib", "lib", Nothing, DO(o.goal = Goal::Archive), "Make a static library"},
    {"run", "run", Nothing, DO(o.goal = Goal::Run), "Make a program and run it"},
    {"run-args", "run-args", List, ADD(runArguments, value), "Its arguments"},
    {"ptx", "ptx", Nothing, DO(wantModule(o, ".ptx")), "Make a module for cuModuleLoad, as text"},
    {"cubin", "cubin", Nothing, DO(wantModule(o, ".cubin")), "The same, in binary"},
    {"fatbin", "fatbin", Nothing, DO(wantModule(o, ".fatbin")), "The same"},
    {"preprocess", "E", Nothing, DO(o.goal = Goal::Preprocessed), "Only preprocess"},
    {"x", "x", Value, DO(o.language = oneOf(value, {"c", "c++", "cu"})), "The sources' language"},

    {"cuda-headers", "cuda-headers", Value, DO(o.headers = value), "auto, builtin, toolkit, or a toolkit's folder"},
    {"include-path", "I", List, ADD(preprocessorFlags, "-I" + value), "A folder of headers"},
    {"system-include", "isystem", List, ADD(preprocessorFlags, "-isystem", value), "A folder of system headers"},
    {"pre-include", "include", List, ADD(preprocessorFlags, "-include", value), "A header to read first"},
    {"define-macro", "D", List, define, "Define a macro"},
    {"undefine-macro", "U", List, ADD(preprocessorFlags, "-U" + value), "Undefine a macro"},
    {"std", "std", Value, DO(o.standard = "-std=" + (value == "c++03" ? "c++11" : value)), "The C++ standard, from c++11"},
    {"extended-lambda", "extended-lambda", Nothing, DO(define(o, "__CUDACC_EXTENDED_LAMBDA__")), "Lambdas on the device"},
    {"expt-extended-lambda", "expt-extended-lambda", Nothing, DO(define(o, "__CUDACC_EXTENDED_LAMBDA__")), "The same"},
    {"expt-relaxed-constexpr", "expt-relaxed-constexpr", Nothing, DO(define(o, "__CUDACC_RELAXED_CONSTEXPR__")),
     "constexpr functions on the device"},
    {"default-stream", "default-stream", Value,
     DO(if (oneOf(value, {"legacy", "null", "per-thread"}) == "per-thread") define(o, "CUDA_API_PER_THREAD_DEFAULT_STREAM=1")),
     "legacy or per-thread"},

    {"generate-dependencies", "M", Nothing, DO(o.goal = Goal::Dependencies, o.dependencyFlags.push_back("-M")),
     "Only write a rule for make"},
    {"generate-nonsystem-dependencies", "MM", Nothing, DO(o.goal = Goal::Dependencies, o.dependencyFlags.push_back("-MM")),
     "The same, without system headers"},
    {"generate-dependencies-with-compile", "MD", Nothing, DO(o.writesDependencies = true, o.dependencyFlags.push_back("-MD")),
     "Also write a rule for make"},
    {"generate-nonsystem-dependencies-with-compile", "MMD", Nothing,
     DO(o.writesDependencies = true, o.dependencyFlags.push_back("-MMD")), "The same, without system headers"},
    {"generate-dependency-targets", "MP", Nothing, ADD(dependencyFlags, "-MP"), "Add an empty rule for each header"},
    {"dependency-output", "MF", Value, DO(o.dependencyFile = value), "Where to write the rule"},
    {"dependency-target-name", "MT", Value, DO(o.dependencyTarget = value), "The rule's target"},

    {"gpu-architecture", "arch", Value, DO(o.architectures.addArchitecture(value)), "sm_NN, compute_NN, native, all or all-major"},
    {"generate-code", "gencode", Value, DO(o.architectures.addPair(value)), "arch=compute_NN,code=..."},
    {"gpu-code", "code", List, DO(o.architectures.addCode(value)), "The GPUs that -arch is for"},
    {"relocatable-device-code", "rdc", Value, DO(o.relocatable = truth(value)), "Device code may span files"},
    {"device-debug", "G", Nothing, DO(o.deviceDebug = true), "Debug information for unoptimised device code"},
    {"generate-line-info", "lineinfo", Nothing, DO(o.lineInfo = true), "Line numbers for device code"},
    {"use_fast_math", "use_fast_math", Nothing, DO(o.fastMath = o.flushSubnormals = true), "Approximate functions, and -ftz=true"},
    {"ftz", "ftz", Value, DO(o.flushSubnormals = truth(value)), "Treat subnormal floats as zero"},
    {"fmad", "fmad", Value, DO(o.fuses = truth(value)), "Fuse multiplications with additions"},
    {"dopt", "dopt", Value, DO(o.optimizesDebug = value == "on"), "With -G, still fuse them"},
    {"ptxas-options", "Xptxas", List, DO(o.assemblerFlags += " " + value), "Those that change results are honoured"},

    {"optimize", "O", Value, ADD(hostFlags, "-O" + value), "Optimise host code"},
    {"debug", "g", Nothing, ADD(hostFlags, "-g"), "Debug information for host code"},
    {"profile", "pg", Nothing, ADD(hostFlags, "-pg"), "Host code for gprof"},
    {"disable-warnings", "w", Nothing, ADD(hostFlags, "-w"), "No warnings"},
    {"no-exceptions", "noeh", Nothing, ADD(hostFlags, "-fno-exceptions"), "No exceptions in host code"},
    {"ftemplate-depth", "ftemplate-depth", Value, ADD(hostFlags, "-ftemplate-depth=" + value), "How deep templates may nest"},
    {"compiler-options", "Xcompiler", List, DO(llvm::append_range(o.hostFlags, shellWords(value))), "Flags for the host compiler"},
    {"compiler-bindir", "ccbin", Value, DO(o.hostCompiler = value), "What compiles C and C++ files, and links"},
    {"forward-unknown-to-host-compiler", "forward-unknown-opts", Nothing, nullptr, "Give it the flags that are not listed here"},

    {"library", "l", List, DO(o.inputs.push_back({Input::Kind::Library, value})), "A library to link"},
    {"library-path", "L", List, ADD(libraryFolders, value), "A folder of libraries"},
    {"linker-options", "Xlinker", List, addLinkerFlags, "Flags for the linker"},
    {"cudart", "cudart", Value, DO(o.linksRuntime = oneOf(value, {"none", "shared", "static"}) != "none"),
     "none; shared and static both link the shared runtime"},
    {"no-device-link", "nodlink", Nothing, DO(o.linksDeviceCode = false), "Leave device code unlinked"},

    {"options-file", "optf", List, nullptr, "Read more flags from a file"},
    {"verbose", "v", Nothing, DO(o.verbose = true), "Show the commands"},
    {"dryrun", "dryrun", Nothing, DO(o.verbose = o.dryRun = true), "Only show the commands"},
    {"list-gpu-arch", "arch-ls", Nothing, DO(o.goal = Goal::Architectures, o.architecturePrefix = "compute_"), "List the architectures"},
    {"list-gpu-code", "code-ls", Nothing, DO(o.goal = Goal::Architectures, o.architecturePrefix = "sm_"), "The same"},
    {"help", "h", Nothing, DO(o.goal = Goal::Help), "Show this"},
    {"version", "V", Nothing, DO(o.goal = Goal::Version), "Show the version"},

    // Division and square roots are always exact, which is within the looser bounds too.
    {"prec-div", "prec-div", Value, DO(truth(value))}, {"prec-sqrt", "prec-sqrt", Value, DO(truth(value))},
    {"machine", "m", Value, DO(oneOf(value, {"64"}))},
    // These steer NVIDIA's tools, their diagnostics or the speed of their code.
    {"maxrregcount", "maxrregcount", Value}, {"threads", "t", Value},
    {"nvlink-options", "Xnvlink", List}, {"fatbin-options", "Xfatbin", List},
    {"cudafe-options", "Xcudafe", List}, {"archive-options", "Xarchive", List}, {"cudadevrt", "cudadevrt", Value},
    {"diag-suppress", "diag-suppress", List}, {"diag-warn", "diag-warn", List}, {"diag-error", "diag-error", List},
    {"display-error-number", "err-no"}, {"Werror", "Werror", List}, {"Wreorder", "Wreorder"},
    {"Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets"}, {"Wno-deprecated-declarations", "Wno-deprecated-declarations"},
    {"Wdefault-stream-launch", "Wdefault-stream-launch"}, {"Wext-lambda-captures-this", "Wext-lambda-captures-this"},
    {"dlink-time-opt", "dlto"}, {"split-compile", "split-compile", Value},
    {"extra-device-vectorization", "extra-device-vectorization"}, {"restrict", "restrict"},
    {"resource-usage", "res-usage"}, {"source-in-ptx", "src-in-ptx"}, {"keep", "keep"}, {"save-temps", "save-temps"},
    {"keep-dir", "keep-dir", Value}, {"no-compress", "no-compress"}, {"compress-mode", "compress-mode", Value},
    {"allow-unsupported-compiler", "allow-unsupported-compiler"}, {"objdir-as-tempdir", "objtemp"},
    {"static-global-template-stub", "static-global-template-stub", Value},
    {"device-entity-has-hidden-visibility", "device-entity-has-hidden-visibility", Value},
    {"forward-unknown-to-host-linker", "forward-unknown-to-host-linker"}, {"m64", "m64"}, {"lto", "lto"},
    {"gen-opt-lto", "gen-opt-lto"}, {"Ofast-compile", "Ofc", Value}, {"optimization-info", "opt-info", List},
    {"ftemplate-backtrace-limit", "ftemplate-backtrace-limit", Value}, {"split-compile-extended", "split-compile-extended", Value},
    {"no-display-error-number", "no-err-no"}, {"brief-diagnostics", "brief-diag", Value}, {"jump-table-density", "jtd", Value},
    {"Wmissing-launch-bounds", "Wmissing-launch-bounds"}, {"keep-device-functions", "keep-device-functions"},
    {"frandom-seed", "frandom-seed", Value}, {"device-stack-protector", "device-stack-protector", Value},
    {"extensible-whole-program", "ewp"}, {"use-local-env", "use-local-env"}, {"jobserver", "jobserver"},
    {"target-directory", "target-dir", Value}, {"libdevice-directory", "ldir", Value},
};
// clang-format on

#undef ADD
#undef DO

const Flag* findFlag(StringRef name) {
  const auto* found = llvm::find_if(
      kFlags, [&](const Flag& flag) { return name == flag.name || name == flag.shortName; });
  return found == std::end(kFlags) ? nullptr : found;
}

class Parser {
 public:
  explicit Parser(const CommandWords& arguments) : pending_(arguments.begin(), arguments.end()) {}

  CcOptions parse() {
    while (!pending_.empty()) {
      const std::string word = take();
      try {
        word.starts_with('-') ? readFlag(word) : readFile(word);
      } catch (const CcFailure& failure) {
        throw CcFailure(word + ": " + failure.what());
      }
    }
    if (!unknown_.empty() && !forwardsUnknown_)
      throw CcFailure("unknown flag '" + unknown_.front() +
                      "'; give the host compiler's flags with -Xcompiler");
    llvm::append_range(options_.hostFlags, unknown_);
    return options_;
  }

 private:
  std::string take() {
    std::string word = std::move(pending_.front());
    pending_.pop_front();
    return word;
  }

  void readFile(Text path) {
    const StringRef suffix = llvm::sys::path::extension(path);
    const bool isBuilt =
        suffix == ".o" || suffix == ".a" || suffix == ".so" || StringRef(path).contains(".so.");
    options_.inputs.push_back({isBuilt ? Input::Kind::File : Input::Kind::Source, path});
  }

  void readFlag(StringRef word) {
    const StringRef body = word.drop_front(word.starts_with("--") ? 2 : 1);
    auto [name, value] = body.split('=');
    bool hasValue = name != body;
    const Flag* flag = findFlag(name);
    const bool isThreadCount =
        body.starts_with("t") && llvm::all_of(body.drop_front(), llvm::isDigit);
    if (!flag && !body.empty() && !word.starts_with("--") &&
        (StringRef("DIULlO").contains(body.front()) || isThreadCount)) {
      flag = findFlag(body.take_front());  // The value is joined to it.
      value = body.drop_front();
      hasValue = true;
    }
    if (!flag) return readUnknown(word.str());
    if (flag->takes == Nothing && hasValue) throw CcFailure("it takes no value");
    if (flag->takes != Nothing && !hasValue && pending_.empty())
      throw CcFailure("it needs a value");

    const std::string whole = flag->takes == Nothing || hasValue ? value.str() : take();
    for (Text item : flag->takes == List ? listItems(whole) : CommandWords{whole}) {
      if (flag->apply) flag->apply(options_, item);
      if (flag->name == "options-file") readOptionsFile(item);
    }
    forwardsUnknown_ |= flag->name == "forward-unknown-to-host-compiler";
  }

  void readUnknown(Text word) {
    if (word.starts_with("-Wl,") && forwardsUnknown_)  // Its place among the libraries matters.
      for (Text flag : listItems(word.substr(4)))
        options_.inputs.push_back({Input::Kind::LinkerFlag, flag});
    else
      unknown_.push_back(word);
  }

  void readOptionsFile(Text path) {
    constexpr unsigned kMaxFiles = 256;
    if (++filesRead_ > kMaxFiles) throw CcFailure("the options files include one another");
    const auto file = llvm::MemoryBuffer::getFile(path);
    if (!file) throw CcFailure("cannot read " + path + ": " + file.getError().message());
    StringRef text = (*file)->getBuffer();
    text.consume_front("\xEF\xBB\xBF");
    const CommandWords words = shellWords(text);
    pending_.insert(pending_.begin(), words.begin(), words.end());
  }

  std::deque<std::string> pending_;
  CcOptions options_;
  CommandWords unknown_;
  bool forwardsUnknown_ = false;
  unsigned filesRead_ = 0;
};

}  // namespace

CcOptions parseOptions(const CommandWords& arguments) { return Parser(arguments).parse(); }

std::string usage() {
  std::string text =
      "Usage: hostwarp-cc [FLAGS] FILES...\nCompiles CUDA source for Hostwarp, with nvcc's "
      "flags.\n\n";
  CommandWords ignored;
  for (const Flag& flag : kFlags) {
    std::string names = "--" + flag.name.str();
    if (flag.help.empty()) {
      ignored.push_back(names);
      continue;
    }
    if (flag.shortName != flag.name) names = "-" + flag.shortName.str() + ", " + names;
    text += llvm::formatv("  {0,-44} {1}\n", names + (flag.takes == Nothing ? "" : " VALUE"),
                          flag.help);
  }
  return text + "\nAccepted, with no effect here: " + llvm::join(ignored, " ") + "\n";
}

}  // namespace hostwarp::cc
