#include "os/symbols.h"

#include <backtrace.h>
#include <cxxabi.h>
#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <utility>

#include "os/installation.h"

namespace hostwarp::os {
namespace {

void ignoreError(void*, const char*, int) {}

// A libbacktrace state knows only the files that were loaded at its first use, and cannot be freed.
// So a new state is made only for an unknown object.
backtrace_state* stateFor(const link_map* object) {
  static backtrace_state* state = nullptr;
  static auto& known = *new std::vector<std::pair<uintptr_t, std::string>>;
  if (std::ranges::count(known, std::pair<uintptr_t, std::string>(object->l_addr, object->l_name)))
    return state;
  known.clear();
  dl_iterate_phdr(
      [](dl_phdr_info* loaded, size_t, void*) {
        known.emplace_back(loaded->dlpi_addr, loaded->dlpi_name);
        return 0;
      },
      nullptr);
  return state = backtrace_create_state(programPath(), /*threaded=*/0, ignoreError, nullptr);
}

std::string demangled(const char* symbol) {
  if (!symbol) return "";
  const std::unique_ptr<char, decltype(&std::free)> name(
      std::string_view(symbol).starts_with("_Z")
          ? abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr)
          : nullptr,
      &std::free);
  return name ? name.get() : symbol;
}

}  // namespace

std::vector<SourceFrame> framesAt(uintptr_t instruction) {
  Dl_info loaded;
  void* map = nullptr;
  if (!dladdr1(reinterpret_cast<void*>(instruction), &loaded, &map, RTLD_DL_LINKMAP)) return {};
  const auto* object = static_cast<const link_map*>(map);

  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  backtrace_state* state = stateFor(object);
  std::vector<SourceFrame> frames;
  backtrace_pcinfo(
      state, instruction,
      [](void* all, uintptr_t, const char* file, int line, const char* function) {
        static_cast<std::vector<SourceFrame>*>(all)->push_back(
            {demangled(function), file && line ? file : "", line});
        return 0;
      },
      ignoreError, &frames);
  if (frames.empty()) frames.emplace_back();
  if (frames.back().function.empty()) {
    backtrace_syminfo(
        state, instruction,
        [](void* frame, uintptr_t, const char* symbol, uintptr_t, uintptr_t) {
          static_cast<SourceFrame*>(frame)->function = demangled(symbol);
        },
        ignoreError, &frames.back());
  }
  for (SourceFrame& frame : frames) {
    frame.object = loaded.dli_fname;
    frame.offset = instruction - object->l_addr;
  }
  return frames;
}

}  // namespace hostwarp::os
