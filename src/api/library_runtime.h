// How a replacement library reaches the core library. No exception passes through these calls; an
// int result is a CUDA error code.
#pragma once

#include <cuda.h>

#include <initializer_list>
#include <memory>
#include <span>

#include "abi/library_call.h"
#include "api/exports/export.h"
#include "api/trace.h"

namespace hostwarp::api {

class LibraryRuntime {
 public:
  enum class Memory { Unknown, VisibleToHost, DeviceOnly };
  using Work = std::shared_ptr<const abi::LibraryWork>;

  // Calls `body` with enough stack, and the default floating-point environment.
  virtual int enter(void (*body)(void*), void* argument) noexcept = 0;
  virtual const Export& caller() noexcept = 0;
  virtual bool isTracing() noexcept = 0;
  virtual void trace(std::initializer_list<TraceValue> arguments,
                     const TraceValue& result) noexcept = 0;
  virtual void reportOnce(const char* message) noexcept = 0;

  virtual int useDevice(int& ordinal) noexcept = 0;
  virtual Memory memoryAt(const void* pointer) noexcept = 0;
  // Passes `call` the exported function of that name, of the runtime or of a loaded library.
  virtual int callExport(const char* name, int (*call)(void (*function)(), void* state),
                         void* state) noexcept = 0;

  virtual int submit(CUstream stream, Work work, bool waits) noexcept = 0;
  virtual int runOnHost(const abi::LibraryWork& work) noexcept = 0;

  virtual uint64_t newHandle() noexcept = 0;
  // Null if there is no memory.
  virtual void* allocateScratch(size_t bytes) noexcept = 0;
  virtual void freeScratch(void* memory) noexcept = 0;

 protected:
  ~LibraryRuntime() = default;
};

// Must last for the whole run.
struct LibraryEntries {
  const char* prefix;  // Of the names that it exports.
  std::span<const Entry> definitions;
  const Entry* unsupported;  // Used for names with no definition.
  const LibraryEntries* next = nullptr;
};

// A library calls this as it is loaded.
extern "C" [[gnu::visibility("default")]] LibraryRuntime* hostwarp_add_library(
    LibraryEntries& entries);

}  // namespace hostwarp::api
