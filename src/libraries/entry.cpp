#include "libraries/entry.h"

#include <new>

#include "libraries/runtime.h"

// The linker gathers every Entry between these.
extern "C" [[gnu::visibility("hidden")]] const hostwarp::api::Entry __start_hostwarp_entries[],
    __stop_hostwarp_entries[];
// hostwarp_add_library() in CMake defines it.
extern "C" [[gnu::visibility("hidden")]] const char hostwarp_library_prefix[];

namespace hostwarp::libraries {
namespace {

constinit api::LibraryRuntime* core = nullptr;

void explain(const std::string& rest) {
  runtime().reportOnce((runtime().caller().name() + rest).c_str());
}

// Takes the place of any function, since it need not look at the arguments.
void refuse() {
  explain(" is not supported; docs/api-coverage.md lists what is");
  fail(kStatuses.notSupported);
}

[[gnu::constructor]] void announce() {
  static const api::Entry unsupported = {
      "", "", reinterpret_cast<void (*)()>(&detail::Wrapper<void (*)(), &refuse>::call)};
  static api::LibraryEntries entries = {
      hostwarp_library_prefix, {__start_hostwarp_entries, __stop_hostwarp_entries}, &unsupported};
  core = api::hostwarp_add_library(entries);
}

LibraryStatus statusOf(const std::exception& exception) {
  if (dynamic_cast<const std::bad_alloc*>(&exception)) return kStatuses.outOfMemory;
  const auto* error = dynamic_cast<const LibraryError*>(&exception);
  if (!error || dynamic_cast<const ExplainedLibraryError*>(error))
    explain(std::string(": ") + exception.what());
  return error ? error->status() : kStatuses.internalError;
}

}  // namespace

api::LibraryRuntime& runtime() { return *core; }

void fail(LibraryStatus status) { throw LibraryError(status); }
void fail(LibraryStatus status, const std::string& message) {
  throw ExplainedLibraryError(status, message);
}

void requireSuccess(int cudaError) {
  switch (cudaError) {
    case CUDA_SUCCESS:
      return;
    case CUDA_ERROR_OUT_OF_MEMORY:
      fail(kStatuses.outOfMemory);
    case CUDA_ERROR_NO_DEVICE:
    case CUDA_ERROR_NOT_INITIALIZED:
      fail(kStatuses.notInitialized);
    default:
      fail(kStatuses.executionFailed);
  }
}

LibraryStatus detail::perform(void (*body)(void*), void* argument) noexcept {
  struct Call {
    void (*body)(void*);
    void* argument;
    LibraryStatus status = 0;
  } call{body, argument};
  const auto run = [](void* erased) {
    Call& call = *static_cast<Call*>(erased);
    try {
      call.body(call.argument);
    } catch (const std::exception& exception) {
      call.status = statusOf(exception);
    }
  };
  return runtime().enter(run, &call) == CUDA_SUCCESS ? call.status : kStatuses.outOfMemory;
}

bool detail::isTracing() noexcept { return runtime().isTracing(); }

void detail::trace(std::initializer_list<api::TraceValue> arguments,
                   const api::TraceValue& result) {
  runtime().trace(arguments, result);
}

}  // namespace hostwarp::libraries
