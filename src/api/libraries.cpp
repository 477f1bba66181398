#include "api/libraries.h"

#include <oneapi/tbb/scalable_allocator.h>
#include <sys/mman.h>

#include <cstring>
#include <map>
#include <mutex>

#include "api/current.h"
#include "api/entry.h"
#include "api/launch.h"
#include "core/contexts/context.h"
#include "core/streams/rehearsal.h"
#include "core/streams/stream.h"
#include "cpu/floats.h"
#include "os/stack.h"

namespace hostwarp::api {
namespace {

constinit std::atomic<const LibraryEntries*> latestLibrary = nullptr;

template <class Body>
int codeOf(Body body) noexcept try {
  body();
  return CUDA_SUCCESS;
} catch (const std::exception& exception) {
  return statusOf(exception).code();
}

// An Export for the name, like those that the shims hold.
Export& exportNamed(const char* name) {
  struct Named {
    Export head;
    char rest[128];
  };
  struct Table {
    std::mutex mutex;
    std::map<const char*, Named> byLiteral;
  };
  Table& table = core::immortal<Table>();
  const std::lock_guard lock(table.mutex);
  const auto [entry, isNew] = table.byLiteral.try_emplace(name);
  Named& named = entry->second;
  if (isNew) {
    named.head.api = Api::Runtime13;
    std::strncpy(reinterpret_cast<char*>(&named) + offsetof(Export, firstLetter), name,
                 sizeof named.rest);
  }
  return named.head;
}

class Runtime final : public LibraryRuntime {
  int enter(void (*body)(void*), void* argument) noexcept override {
    const cpu::DefaultFloats floats;
    return codeOf([&] { os::withStackRoom(body, argument, 0); });
  }

  const Export& caller() noexcept override { return api::caller(); }
  bool isTracing() noexcept override { return api::isTracing(); }

  void trace(std::initializer_list<TraceValue> arguments,
             const TraceValue& result) noexcept override {
    codeOf([&] { traceCall(arguments, result); });
  }

  void reportOnce(const char* message) noexcept override {
    if (core::Rehearsal::isOn()) return core::Rehearsal::cutShort();
    codeOf([&] { core::reportOnce(message); });
  }

  int useDevice(int& ordinal) noexcept override {
    return codeOf([&] {
      requireInitialized();
      ordinal = context().device().ordinal();
    });
  }

  Memory memoryAt(const void* pointer) noexcept override {
    if (!isInitialized()) return Memory::Unknown;
    const auto allocation = core::allocations().find(addressOf(pointer));
    if (allocation && allocation->isVisibleToHost()) return Memory::VisibleToHost;
    return core::window().contains(addressOf(pointer)) ? Memory::DeviceOnly : Memory::Unknown;
  }

  int callExport(const char* name, int (*call)(void (*)(), void*), void* state) noexcept override {
    const Export& library = api::caller();
    const Status programsError = lastError();
    const int result = call(hostwarp_dispatch(exportNamed(name)), state);
    lastError() = programsError;
    setCaller(library);
    return result;
  }

  int submit(CUstream handle, Work work, bool waits) noexcept override {
    return codeOf([&] {
      requireInitialized();
      const std::shared_ptr<core::Stream> target = stream(handle);
      core::LibraryCall call(api::caller().name(), std::move(work),
                             target->context().device().ordinal());
      if (!waits && call.work->mayPark()) return static_cast<void>(target->submit(std::move(call)));
      if (!waits) return waitIfLaunchesBlock(target->submit(std::move(call)), target->context());
      target->requireRunsWork();
      target->submitAndWait(std::move(call));
    });
  }

  int runOnHost(const abi::LibraryWork& work) noexcept override {
    return codeOf([&] { core::runOnHost(work); });
  }

  uint64_t newHandle() noexcept override { return core::newHandleValue(); }

  void* allocateScratch(size_t bytes) noexcept override {
    constexpr size_t kCacheLine = 64, kHugePage = 2 << 20, kLargestKept = 32 << 20;
    if (bytes <= kLargestKept) return scalable_aligned_malloc(bytes, kCacheLine);
    // The allocator may return a block this large to the system, so each call faults it in again.
    // Huge pages make that cheaper.
    void* memory = scalable_aligned_malloc(bytes, kHugePage);
    if (memory) madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
  }
  void freeScratch(void* memory) noexcept override { scalable_free(memory); }
};

constinit Runtime runtime;

}  // namespace

const LibraryEntries* libraryOf(std::string_view function) {
  const LibraryEntries* library = latestLibrary;
  while (library && !function.starts_with(library->prefix)) library = library->next;
  return library;
}

// Needs no lock, since the dynamic loader runs one constructor at a time.
LibraryRuntime* hostwarp_add_library(LibraryEntries& entries) {
  entries.next = latestLibrary;
  latestLibrary = &entries;
  return &runtime;
}

}  // namespace hostwarp::api
