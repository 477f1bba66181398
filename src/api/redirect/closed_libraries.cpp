#include "api/redirect/closed_libraries.h"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <string_view>
#include <utility>

#include "abi/libraries.h"
#include "api/redirect/own_files.h"
#include "api/redirect/patch.h"
#include "os/message.h"

namespace hostwarp::redirect {
namespace {

using abi::kNvidiaLibraries;
using abi::NvidiaLibrary;

// Parts of the names of functions that only give versions or error texts.
constexpr std::string_view kDescriptive[] = {"Version",     "GetProperty",   "ErrorString",
                                             "ErrorName",   "GetStatusName", "StatusString",
                                             "GetLastError"};

template <size_t Index>
int refuse() {
  static std::atomic_flag hasSpoken;
  const NvidiaLibrary& library = kNvidiaLibraries[Index];
  if (hasSpoken.test_and_set()) return library.notSupported;
  if (library.isReplaced()) {
    os::say({"this part or release of ", library.title,
             " is not supported; docs/api-coverage.md lists what is"});
  } else {
    os::say({library.title,
             " is not supported: it is closed code that needs NVIDIA's driver. Run this part on a "
             "GPU, or replace the call with a kernel of your own"});
  }
  return library.notSupported;
}

constexpr auto kRefusals = []<size_t... Index>(std::index_sequence<Index...>) {
  return std::array{&refuse<Index>...};
}(std::make_index_sequence<std::size(kNvidiaLibraries)>());

bool isDescriptive(std::string_view function) {
  return std::ranges::any_of(kDescriptive, [&](std::string_view word) {
    return function.find(word) != std::string_view::npos;
  });
}

int describeCuptiError(int /*error*/, const char** text) {
  if (text) *text = "CUPTI_ERROR_NOT_SUPPORTED";
  return 0;
}

const void* lookUp(void* library, std::string_view function) {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): a symbol's name ends in a NUL.
  const void* found = dlsym(library, function.data());
  if (!found) dlerror();  // Leave none of our failed look-ups for the program to find.
  return found;
}

// Whether the file is a shim, from any installation of Hostwarp.
bool isShim(const os::ElfFile& file) {
  return file.symbols(SHT_DYNSYM).find("hostwarp_enter") != nullptr;
}

}  // namespace

void replaceClosedLibrary(const link_map& object, const os::ElfFile& file) {
  const NvidiaLibrary* library = abi::nvidiaLibraryOf(file.soname());
  if (!library || library->notSupported == 0 || isShim(file)) return;
  void* ours =
      library->hasOursNamed(file.soname()) ? loadReplacement(object, file.soname()) : nullptr;
  const auto* refusal = reinterpret_cast<const void*>(kRefusals[library - kNvidiaLibraries]);
  replaceFunctions(object, file.symbols(SHT_DYNSYM), [&](std::string_view function) -> const void* {
    if (!function.starts_with(library->prefix)) return nullptr;
    // CUPTI needs the driver even to describe itself, and then recurses until the stack ends.
    if (function == "cuptiGetResultString" || function == "cuptiGetErrorMessage")
      return reinterpret_cast<const void*>(&describeCuptiError);
    if (function.starts_with("cupti")) return refusal;
    if (!ours) return isDescriptive(function) ? nullptr : refusal;
    const void* replacement = lookUp(ours, function);
    return replacement ? replacement : refusal;
  });
  // The constructors would register thousands of kernels that nothing can reach any more.
  if (ours) skipConstructors(object);
}

void replaceStaticLibraries(const link_map& object, const ForeignRuntime& runtime) {
  const bool isCuda12 = std::string_view(runtime.replacement).ends_with(".12");
  void* loaded[std::size(kNvidiaLibraries)] = {};
  replaceFunctions(object, runtime.entryPoints, [&](std::string_view function) -> const void* {
    const NvidiaLibrary* library = std::ranges::find_if(
        kNvidiaLibraries, [&](const NvidiaLibrary& row) { return function.starts_with(row.file); });
    if (library == std::end(kNvidiaLibraries) || !library->isReplaced()) return nullptr;
    void*& ours = loaded[library - kNvidiaLibraries];
    if (!ours) ours = loadReplacement(object, isCuda12 ? library->soname12 : library->soname13);
    return lookUp(ours, function);
  });
}

}  // namespace hostwarp::redirect
