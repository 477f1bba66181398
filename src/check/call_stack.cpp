#include "check/call_stack.h"

#include <fmt/format.h>
#include <unwind.h>

#include <filesystem>
#include <map>
#include <mutex>
#include <set>
#include <span>
#include <tuple>

namespace hostwarp::check {
namespace {

constexpr size_t kMostFrames = 4;

constinit thread_local const os::SourceFrame* currentScriptFrame = nullptr;

std::string fileNameOf(const std::string& path) { return std::filesystem::path(path).filename(); }

bool isOfRuntime(const os::SourceFrame& frame) {
  const std::string object = fileNameOf(frame.object);
  return object.starts_with("libhostwarp") || object.starts_with("libcuda") ||
         object.starts_with("libhwt") || object.starts_with("libc.") || frame.function == "_start";
}

bool isKernelStub(const os::SourceFrame& frame) {
  return frame.function.find("__device_stub_") != std::string::npos;
}

// Whether the frame is header code such as cudaMalloc<T> or std::copy, not the program's own.
bool isWrapper(const os::SourceFrame& frame) {
  const std::string_view name = frame.function;
  return isInLibraryHeader(frame.file) || name.starts_with("__cuda") ||
         name.substr(0, name.find_first_of("<(")).find("std::") != std::string::npos ||
         name.starts_with("cudaError cuda") || name.starts_with("cudaMallocHost(");
}

// Drops the frames generated for <<<...>>>. nvcc calls its stub from a host function with the
// kernel's name, which is dropped too.
void dropLaunchFrames(std::vector<os::SourceFrame>& frames) {
  const auto stub = std::find_if(frames.rbegin(), frames.rend(), isKernelStub);
  if (stub == frames.rend()) return;
  const bool hasNamesake = stub->file.ends_with(".stub.c") && stub != frames.rbegin();
  frames.erase(frames.begin(), stub.base() + hasNamesake);
}

}  // namespace

CallStack::InScript::InScript(const char* function, const char* file, int line) {
  static std::mutex mutex;
  static auto& all = *new std::map<std::tuple<std::string, int>, os::SourceFrame>;
  const std::lock_guard lock(mutex);
  os::SourceFrame& frame = all[{file, line}];
  if (frame.file.empty())
    std::tie(frame.function, frame.file, frame.line) = std::tie(function, file, line);
  currentScriptFrame = &frame;
}

CallStack::InScript::~InScript() { currentScriptFrame = nullptr; }

CallStack CallStack::here() {
  CallStack stack;
  stack.scriptFrame_ = currentScriptFrame;
  if (stack.scriptFrame_) return stack;
  std::span<uintptr_t> left(stack.instructions_);
  _Unwind_Backtrace(
      [](_Unwind_Context* context, void* erased) {
        auto& room = *static_cast<std::span<uintptr_t>*>(erased);
        int isInterrupted = 0;
        const uintptr_t next = _Unwind_GetIPInfo(context, &isInterrupted);
        // A return address is just past its call.
        room.front() = next && !isInterrupted ? next - 1 : next;
        room = room.subspan(1);
        return room.empty() ? _URC_END_OF_STACK : _URC_NO_REASON;
      },
      &left);
  return stack;
}

std::vector<os::SourceFrame> CallStack::frames() const {
  if (scriptFrame_) return {*scriptFrame_};
  std::vector<os::SourceFrame> found;
  for (const uintptr_t instruction : instructions_) {
    for (os::SourceFrame& frame : os::framesAt(instruction)) {
      if (!isOfRuntime(frame)) found.push_back(std::move(frame));
    }
  }
  dropLaunchFrames(found);
  const auto own = std::ranges::find_if_not(found, isWrapper);
  if (own != found.end()) found.erase(found.begin(), own);
  found.resize(std::min(found.size(), kMostFrames));
  return found;
}

std::string CallStack::describe() const {
  std::vector<std::string> places;
  for (const os::SourceFrame& frame : frames()) {
    places.push_back(frame.function.empty()
                         ? placeOf(frame)
                         : fmt::format("{} ({})", frame.function, placeOf(frame)));
  }
  return fmt::to_string(fmt::join(places, " < "));
}

const CallStack& CallStack::kept() const {
  static std::mutex mutex;
  static auto& all = *new std::set<CallStack>;
  const std::lock_guard lock(mutex);
  return *all.insert(*this).first;
}

std::string placeOf(const os::SourceFrame& frame) {
  return frame.file.empty() ? fmt::format("{}+{:#x}", fileNameOf(frame.object), frame.offset)
                            : fmt::format("{}:{}", frame.file, frame.line);
}

}  // namespace hostwarp::check
