// What lies in the 64 bytes that name memory or an event to another process. They come from the
// program, so no field is trusted.
#pragma once

#include <cstdint>

#include "os/segment.h"

namespace hostwarp::core {

struct IpcHandle {
  enum class Kind : uint64_t { Memory = 0x3143'5049'5748, PoolMemory, Event };

  static uint64_t thisProcess() {
    static const uint64_t token = os::randomToken();
    return token;
  }

  Kind kind = Kind::Memory;
  os::Segment::Name segment;
  uint64_t bytes = 0;  // Of memory.
  uint64_t pool = 0;   // Its shared id.
  uint32_t slot = 0;   // Of an event in the segment.
  int32_t device = 0;  // Among those that are installed.
  uint64_t process = thisProcess();
  uint64_t unused = 0;
};

}  // namespace hostwarp::core
