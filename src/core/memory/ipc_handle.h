// The contents of the 64-byte handle that names memory or an event to another process. It comes
// from the program, so no field is trusted.
#pragma once

#include <cstdint>

#include "core/memory/window.h"
#include "os/segment.h"

namespace hostwarp::core {

struct IpcHandle {
  enum class Kind : uint64_t { Memory = 0x3143'5049'5748, PoolMemory, Event };

  // Identifies this process, by a segment that no other process keeps open and so ends with it.
  static os::Segment::Name thisProcess() {
    static const os::Segment* const presence = os::Segment::create(kPageBytes).release();
    return presence->name();
  }

  bool isOwn() const { return exporter.token == thisProcess().token; }

  Kind kind = Kind::Memory;
  os::Segment::Name segment;
  uint64_t bytes = 0;  // Of memory.
  uint64_t pool = 0;   // The pool's `sharedId`.
  uint32_t slot = 0;   // Of an event in the segment.
  int32_t device = 0;  // Numbered among all installed devices.
  os::Segment::Name exporter = thisProcess();
};

}  // namespace hostwarp::core
