// What checked kernels and the checker agree on. Code that is compiled with Variant::checks tells
// the checker of events, each for the lanes of one warp.
#pragma once

#include "abi/copies.h"
#include "abi/kernel.h"

namespace hostwarp::abi {

constexpr u32 kKernelAttributesBytes = 144;  // What Service::KernelAttributes writes.

// The comments name each lane's operands.
enum class KernelEvent : u32 {
  // These three are never reported as events.
  None,
  Object,  // A shared or local array.
  Unset,   // The origin of the taints of variables that have been given no value.

  // Reported only for lanes that fail a test in the kernel's own code.
  Stray,           // (address, the pointer that it came from or its offset in the site's object)
  Misaligned,      // (address)
  UseUndefined,    // (taint)
  WriteUndefined,  // (address, taint), after the Write
  UsePendingSum,   // Of a wgmma that has not been waited for.

  Read,     // (address) -> taint
  Write,    // (address, and with kTellsValue the value)
  Update,   // (address)
  Acquire,  // (address), after an atomic or volatile access whose result counts
  Fence,

  BarrierArrive,  // (id, threads)
  BarrierLeave,   // (id)
  ClusterArrive,
  ClusterLeave,
  WarpArrive,  // (members)
  WarpLeave,
  Shuffle,  // (members)
  Vote,     // (members)
  Exit,

  // See the primitives of these names.
  CopyIssue,  // (address, mbarrier), after the access, for its target and for a shared source
  CopyCommit,
  CopyWait,    // (latest groups)
  CopyAttach,  // (mbarrier)
  CopyTest,    // (mbarrier), for lanes that find its phase ended
  AwaitPrerequisite,

  Malloc,  // (address, bytes)
  Free,    // (address)

  Count,
};
constexpr KernelEvent kFirstToldEvent = KernelEvent::Stray;

// A place in a kernel where an event can happen. Site 0 stands for any that is not known.
struct Site {
  enum Flag : u32 {
    kShared = 1 << 0,  // Its addresses are shared ones, not generic.
    kLocal = 1 << 1,
    kDynamic = 1 << 2,  // The object's size is given at launch.
    kWrites = 1 << 3,
    kStrong = 1 << 4,  // Atomic or volatile.
    kBlockScope = 1 << 5,
    kReleases = 1 << 6,
    kOverwrites = 1 << 7,       // An update that ignores the old value.
    kSameInBlock = 1 << 8,      // Every thread of a block writes the same value.
    kSameInGrid = 1 << 9,       //
    kMayDiverge = 1 << 10,      // A barrier that may pair up with another.
    kDoesNotWait = 1 << 11,     // An arrival alone.
    kDecidesBranch = 1 << 12,   // A use.
    kDecidesAddress = 1 << 13,  //
    kTellsValue = 1 << 14,
    kHostScope = 1 << 15,  // An atomic that is meant for the host to see.
    kAcquires = 1 << 16,
    kReadOnly = 1 << 17,      // See kReadOnlyMark.
    kNamesCache = 1 << 18,    // A load with a cache operator.
    kAfterTrigger = 1 << 19,  // It may come after __hw_launch_dependents.
    kGuesses = 1 << 20,       // A plain load from an address that an atomic compares with.
    kBulk = 1 << 21,          // Of a bulk copy. The engine tells of it, with ranges of any size.
  };

  KernelEvent event = KernelEvent::None;
  u32 flags = 0;
  u32 bytes = 0;   // Of an access or an object.
  u32 object = 0;  // The site of the array that an access belongs in, if it has one.
  u32 start = 0;   // A shared array's address.
  u32 value = 0;   // With kSameInBlock: equal for the writes of one value.
  u32 bounds = 0;  // 1 more than the place in Launch::bounds of an access's array, if it has one.
  Completion completion = Completion::Group;
  // From this site to its texts.
  u32 locationOffset = 0;
  u32 nameOffset = 0;

  constexpr bool has(Flag flag) const { return (flags & flag) != 0; }
  // "file:line" for each function that it is inlined in, innermost first. Each ends in a NUL, the
  // one character that no path holds, and an empty one follows the last.
  const char* location() const { return reinterpret_cast<const char*>(this) + locationOffset; }
  const char* name() const { return reinterpret_cast<const char*>(this) + nameOffset; }
};

// Where a site's number has to be packed, those from here on become 0.
constexpr u32 kPackedSites = 1 << 15;

// A numerically greater taint is at least as reportable, so taints are merged by their maximum.
constexpr u32 kTaintComputed = kPackedSites;  // It is more than a copy of those bytes.
constexpr u32 kTaintBytesShift = 16;
constexpr u32 kLeastTaint = 1U << kTaintBytesShift;

struct alignas(64) EventOperands {
  u64 first[kWarpSize];
  u64 second[kWarpSize];
};

// How EventOperands::first holds its values: as the start of each row of lanes, which then go up by
// a stride. It is passed as one 64-bit word.
struct LaneRows {
  static constexpr u32 kWholeWarp = 5, kMost = 4;

  int stride = 0;
  u32 shift = 0;  // A row has 2 to this power of lanes: one, or enough for at most kMost rows.

  constexpr bool isListed() const { return shift == 0; }
  constexpr bool isUniform() const { return shift == kWholeWarp && stride == 0; }
  constexpr u32 count() const { return kWarpSize >> shift; }
};

// The allocation that a symbol or a parameter points into. With all zeros, every access goes to the
// checker.
struct Bounds {
  u64 begin = 0, bytes = 0;
};

}  // namespace hostwarp::abi
