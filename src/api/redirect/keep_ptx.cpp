#include "api/redirect/keep_ptx.h"

#include <alloca.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <initializer_list>
#include <string_view>

#include "api/redirect/patch.h"

namespace hostwarp::redirect {
namespace {

using Options = std::span<const char* const>;

constexpr const char* kForAssembler = "-lineinfo";
constexpr const char* kThroughCompiler = "-Xptxas=-lineinfo";

// More than any compiler would take, and few enough for the stack.
constexpr size_t kMaxOptions = 1 << 14;

bool hasAny(Options options, std::initializer_list<std::string_view> names) {
  return std::ranges::any_of(options, [&](const char* option) {
    return option && std::ranges::find(names, option) != names.end();
  });
}

// Full debug information has the PTX too, and the assembler objects to being asked for both.
bool keepsPtx(Options options) {
  return hasAny(options, {kForAssembler, kThroughCompiler, "-g", "-G", "--device-debug"});
}

bool dropsPtx(std::string_view option) {
  return option == "-suppress-debug-info" || option == "--suppress-debug-info";
}

// Calls `use` with the options and one more, and a null after them.
template <class Use>
auto withOption(Options options, const char* extra, Use use) {
  auto** longer = static_cast<const char**>(alloca((options.size() + 2) * sizeof(char*)));
  const char** end = std::ranges::copy(options, longer).out;
  end[0] = extra;
  end[1] = nullptr;
  return use(longer);
}

// nvrtcCompileProgram and nvJitLinkCreate both have this form.
using TakesOptions = int (*)(void* subject, unsigned count, const char* const* options);

int callKeepingPtx(void* subject, unsigned count, const char* const* options,
                   TakesOptions original) {
  if (count > kMaxOptions || (count != 0 && !options) || keepsPtx({options, count}))
    return original(subject, count, options);
  return withOption({options, count}, kThroughCompiler,
                    [&](const char** longer) { return original(subject, count + 1, longer); });
}

const void* wrapperOf(std::string_view name) {
  const bool takesOptions = name == "nvrtcCompileProgram" || name == "nvJitLinkCreate" ||
                            name.starts_with("__nvJitLinkCreate_");  // One for each release.
  return takesOptions ? reinterpret_cast<const void*>(&callKeepingPtx) : nullptr;
}

}  // namespace

void keepPtxInTools(std::span<char*> command) {
  const std::string_view tool = program_invocation_short_name;
  const bool isAssembler = tool == "ptxas" || tool.starts_with("ptxas-");  // Triton has several.
  if (!isAssembler && !(tool == "nvlink" && hasAny(command, {"-dlto", "--dlto", "-lto", "--lto"})))
    return;
  // Each restart makes one change to the command line.
  if (const auto option = std::ranges::find_if(command, dropsPtx); option != command.end()) {
    std::copy(option + 1, command.end(), option)[0] = nullptr;
    execv("/proc/self/exe", command.data());
  }
  if (command.size() > kMaxOptions || keepsPtx(command)) return;
  withOption(command, isAssembler ? kForAssembler : kThroughCompiler,
             [](const char** longer) { execv("/proc/self/exe", const_cast<char**>(longer)); });
}

void keepPtxInLibraries(const link_map& object, const os::ElfFile& file) {
  // A library is always seen before the objects that link it.
  static bool hasCompiler = false;
  const std::string_view soname = file.soname();
  if (soname.starts_with("libnvrtc") || soname.starts_with("libnvJitLink")) {
    wrapExports(object, file, wrapperOf);
    hasCompiler = true;
  } else if (hasCompiler) {
    wrapImports(object, file, wrapperOf);
  }
}

}  // namespace hostwarp::redirect
