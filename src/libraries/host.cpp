#include "libraries/host.h"

#include <algorithm>
#include <atomic>
#include <new>

#include "libraries/handles.h"
#include "libraries/runtime.h"
#include "libraries/scratch.h"

namespace hostwarp::libraries {

using Memory = api::LibraryRuntime::Memory;

int useDevice() {
  int ordinal = 0;
  require(runtime().useDevice(ordinal) == CUDA_SUCCESS, kStatuses.notInitialized);
  return ordinal;
}

int cudaMajorVersion() { return static_cast<int>(runtime().caller().api); }

bool isDeviceOnly(const void* pointer) { return runtime().memoryAt(pointer) == Memory::DeviceOnly; }

void requireOnHost(const void* pointer) {
  require(pointer != nullptr);
  if (isDeviceOnly(pointer))
    fail(kStatuses.invalidValue, "an argument that the host uses points to device memory");
}

int detail::callExport(const char* name, int (*call)(void (*)(), void*), void* state) {
  return runtime().callExport(name, call, state);
}

uint64_t detail::newPointerHandle() { return runtime().newHandle(); }

int detail::newIntegerHandle() {
  static constinit std::atomic<int> last = 0;
  return ++last;
}

void* detail::allocateScratch(uint64_t count, size_t elementBytes) {
  size_t bytes = 0;
  const bool overflows = __builtin_mul_overflow(std::max<uint64_t>(count, 1), elementBytes, &bytes);
  void* memory = overflows ? nullptr : runtime().allocateScratch(bytes);
  if (!memory) throw std::bad_alloc();
  return memory;
}

void detail::FreeScratch::operator()(void* memory) const noexcept { runtime().freeScratch(memory); }

}  // namespace hostwarp::libraries
