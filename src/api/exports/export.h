// How the shims reach the core library.
//
// For each function that it exports, a shim holds an Export and two instructions, which pass its
// address to hostwarp_enter. So the shims need no signatures, and cost no relocations when they are
// loaded.
#pragma once

#include <atomic>
#include <cstdint>

namespace hostwarp::api {

// One function's definition. The linker gathers these into an array, so the size must match the
// spacing: GCC would pad a smaller struct to a multiple of 16 bytes.
struct alignas(32) Entry {
  const char* name;
  const char* parameters;  // As they are declared.
  void (*function)();
};

enum class Api : uint8_t { Driver = 0, Runtime12 = 12, Runtime13 = 13 };

struct Export {
  std::atomic<const Entry*> entry;  // Looked up at the first call.
  Api api;
  bool perThreadStream;  // Stream 0 is the calling thread's own.
  char firstLetter;      // Of the name, which leaves out the per-thread suffix.

  const char* name() const { return &firstLetter; }
};

}  // namespace hostwarp::api
