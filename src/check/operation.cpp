#include "check/operation.h"

#include <cstdio>
#include <deque>
#include <unordered_set>

#include "check/sparse_table.h"
#include "os/message.h"

namespace hostwarp::check {
namespace {

using Leases = SparseTable<Lease, 64 - Stamp::kTickShift - std::countr_zero(Lease::kTicks)>;

Leases& leases() {
  static Leases table;
  return table;
}

// Starts at 1, since tick 0 means no access.
constinit std::atomic<u64> leaseCount = 1;

abi::Dim3 placeOf(u64 number, const abi::Dim3& extents) {
  const u64 row = number / extents.x;
  return {static_cast<u32>(number % extents.x), static_cast<u32>(row % extents.y),
          static_cast<u32>(row / extents.y)};
}

}  // namespace

const CheckedOperation& CheckedOperation::begin(CheckedOperation operation, const std::string& name,
                                                bool mayStartEarly) {
  static std::mutex mutex;
  static auto& names = *new std::unordered_set<std::string>;
  static auto& all = *new std::deque<CheckedOperation>;
  const std::lock_guard lock(mutex);
  CheckedOperation& kept = all.emplace_back(operation);
  kept.name = &*names.insert(name).first;
  kept.firstKey = newKeys(kept.grid.volume() * kKeysPerBlock);
  if (Turn* turn = Turn::current()) {
    kept.key = turn->key;
    kept.number = turn->number;
    const CheckedOperation* previous = turn->latest ? turn->latest : turn->previous;
    if (mayStartEarly && previous && previous->type == Type::Kernel) kept.overlapped = previous;
    turn->latest = &kept;
  }
  return kept;
}

u64 CheckedOperation::keysOf(const abi::Dim3& blockIndex) const {
  return firstKey +
         ((u64{blockIndex.z} * grid.y + blockIndex.y) * grid.x + blockIndex.x) * kKeysPerBlock;
}

abi::Dim3 CheckedOperation::blockWith(u64 keys) const {
  return placeOf((keys - firstKey) / kKeysPerBlock, grid);
}

abi::Dim3 CheckedOperation::threadNumbered(u32 thread) const { return placeOf(thread, block); }

Tick Lease::take(const CheckedOperation& operation, u64 blockKeys) {
  const u64 number = leaseCount++;
  if (number >= Leases::kSize) {
    os::say("the checker cannot follow more than 2^30 blocks in one run");
    std::_Exit(EXIT_FAILURE);
  }
  leases()[number] = {&operation, blockKeys};
  return number * kTicks;
}

const Lease& Lease::of(Tick tick) { return *leases().find(tick / kTicks); }

}  // namespace hostwarp::check
