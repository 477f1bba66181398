#include "check/call_stack.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fmt/format.h>
#include <link.h>

#include <filesystem>
#include <vector>

namespace hostwarp::check {

CallStack CallStack::here() {
  CallStack stack;
  backtrace(stack.frames_.data(), stack.frames_.size());
  return stack;
}

std::string CallStack::describe() const {
  constexpr size_t kMostFrames = 3;
  std::vector<std::string> places;
  for (void* frame : frames_) {
    Dl_info symbol;
    void* object = nullptr;
    if (!frame || !dladdr1(frame, &symbol, &object, RTLD_DL_LINKMAP)) break;
    const std::string file = std::filesystem::path(symbol.dli_fname).filename();
    if (file.starts_with("libhostwarp") || file.starts_with("libcuda")) continue;
    if (file.starts_with("libc.") || places.size() == kMostFrames) break;
    // The return address is just past the call.
    const uintptr_t call = reinterpret_cast<uintptr_t>(frame) - 1;
    places.push_back(fmt::format("{}+{:#x}", file, call - static_cast<link_map*>(object)->l_addr));
  }
  return fmt::to_string(fmt::join(places, " < "));
}

}  // namespace hostwarp::check
