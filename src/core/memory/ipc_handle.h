// What lies in the 64 bytes that name memory or an event to another process. They come from the
// program, so no field is trusted.
#pragma once

#include <cstdint>

#include "core/memory/window.h"
#include "os/segment.h"

namespace hostwarp::core {

struct IpcHandle {
  enum class Kind : uint64_t { Memory = 0x3143'5049'5748, PoolMemory, Event };

  // A segment that nobody else keeps open, and so lasts as long as this process.
  static os::Segment::Name thisProcess() {
    static const os::Segment* const presence = os::Segment::create(kPageBytes).release();
    return presence->name();
  }

  bool isOwn() const { return exporter.token == thisProcess().token; }

  Kind kind = Kind::Memory;
  os::Segment::Name segment;
  uint64_t bytes = 0;  // Of memory.
  uint64_t pool = 0;   // Its shared id.
  uint32_t slot = 0;   // Of an event in the segment.
  int32_t device = 0;  // Among those that are installed.
  os::Segment::Name exporter = thisProcess();
};

}  // namespace hostwarp::core
