// Operations, ticks and stamps, which together record in one word who made an access.
#pragma once

#include <string>

#include "abi/check.h"
#include "check/call_stack.h"
#include "check/lanes.h"
#include "check/streams.h"

namespace hostwarp::check {

// A launch or a transfer, as later accesses and reports need it. A transfer counts as one thread.
// These are kept for the whole run.
struct CheckedOperation {
  enum class Type {
    Kernel,
    Transfer,
    Upload,  // A transfer from pageable memory whose synchronous call returns before it has ended.
    Free,
  };

  // Offsets of a block's vector-clock keys: one for each thread, one for each warp, one for the
  // block, then those of each warp's asynchronous copies. The first block's last key stands for the
  // end of the whole launch.
  static constexpr u64 kFirstWarpKey = abi::kMaxBlockThreads;
  static constexpr u64 kBlockKey = kFirstWarpKey + abi::kMaxBlockThreads / kWarpSize;
  static constexpr u64 kFirstCopyKey = kBlockKey + 1;
  static constexpr u64 kKeysPerBlock = 2048;

  // Stores the operation for the whole run, ordered as Turn::current() is.
  static const CheckedOperation& begin(CheckedOperation operation, const std::string& name,
                                       bool mayStartEarly = false);

  u64 endKey() const { return firstKey + kKeysPerBlock - 1; }
  bool isKnownIn(const Clock& clock) const { return number <= clock.at(key); }
  u64 keysOf(const abi::Dim3& blockIndex) const;
  abi::Dim3 blockWith(u64 keys) const;
  abi::Dim3 threadNumbered(u32 thread) const;

  Type type;
  const CallStack* caller = nullptr;  // Of a transfer.
  const abi::Site* sites = nullptr;
  abi::Dim3 grid, block;

  // Set by begin().
  const std::string* name = nullptr;
  const CheckedOperation* overlapped =
      nullptr;  // The preceding kernel, if this one may start early.
  u64 firstKey = 0;
  // From the operation's Turn. A key of 0 means no turn: ordered with every other operation.
  u64 key = 0, number = 0;
};

// A block's logical time, which advances when its threads synchronise. Blocks lease ranges of ticks
// from one global counter, so a tick also identifies its block and operation.
using Tick = u64;

struct Lease {
  static constexpr Tick kTicks = 64;

  static Tick take(const CheckedOperation& operation, u64 blockKeys);  // Returns its first tick.
  static const Lease& of(Tick tick);

  const CheckedOperation* operation;
  u64 blockKeys;
};

// One thread's access. All zeros stand for none.
class Stamp {
 public:
  enum Flag : u64 { kWrites = 1 << 15, kStrong = 1 << 16, kBlockScope = 1 << 17 };

  static constexpr unsigned kThreadShift = 18, kTickShift = 28;
  static constexpr u64 kFlags = kWrites | kStrong | kBlockScope;
  static constexpr u64 kLaneBits = u64{kWarpSize - 1} << kThreadShift;

  constexpr Stamp() = default;
  constexpr explicit Stamp(u64 bits) : bits(bits) {}
  constexpr Stamp(Tick tick, u32 thread, u64 flags, u32 site)
      : bits(tick << kTickShift | u64{thread} << kThreadShift | flags |
             (site < abi::kPackedSites ? site : 0)) {}

  constexpr Tick tick() const { return bits >> kTickShift; }
  constexpr u32 thread() const { return (bits >> kThreadShift) % abi::kMaxBlockThreads; }
  constexpr u32 lane() const { return thread() % kWarpSize; }
  constexpr u32 warp() const { return thread() / kWarpSize; }
  constexpr u32 site() const { return bits % abi::kPackedSites; }
  constexpr u64 flags() const { return bits & kFlags; }
  constexpr bool has(Flag flag) const { return (bits & flag) != 0; }
  constexpr Stamp plusLanes(u64 lanes) const { return Stamp(bits + (lanes << kThreadShift)); }

  u64 bits = 0;
};

}  // namespace hostwarp::check
