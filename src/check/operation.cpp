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

// Tick 0 is nobody's.
constinit std::atomic<u64> leaseCount = 1;

abi::Dim3 placeOf(u64 number, const abi::Dim3& extents) {
  const u64 row = number / extents.x;
  return {static_cast<u32>(number % extents.x), static_cast<u32>(row % extents.y),
          static_cast<u32>(row / extents.y)};
}

}  // namespace

const Operation& Operation::begin(Type type, const std::string& name, const abi::Site* sites,
                                  abi::Dim3 grid, abi::Dim3 block) {
  static std::mutex mutex;
  static auto& names = *new std::unordered_set<std::string>;
  static auto& all = *new std::deque<Operation>;
  const Turn* turn = Turn::current();
  const std::lock_guard lock(mutex);
  return all.emplace_back(Operation{type, &*names.insert(name).first, sites, grid, block,
                                    newKeys(grid.volume() * kKeysPerBlock), turn ? turn->key : 0,
                                    turn ? turn->number : 0});
}

u64 Operation::keysOf(const abi::Dim3& blockIndex) const {
  return firstKey +
         ((u64{blockIndex.z} * grid.y + blockIndex.y) * grid.x + blockIndex.x) * kKeysPerBlock;
}

abi::Dim3 Operation::blockWith(u64 keys) const {
  return placeOf((keys - firstKey) / kKeysPerBlock, grid);
}

abi::Dim3 Operation::threadNumbered(u32 thread) const { return placeOf(thread, block); }

Tick Lease::take(const Operation& operation, u64 blockKeys) {
  const u64 number = leaseCount++;
  if (number >= Leases::kSize) {
    os::say("the checker cannot follow more than 2^30 blocks in one run");
    std::_Exit(EXIT_FAILURE);
  }
  leases()[number] = {&operation, blockKeys};
  return number * kTicks;
}

const Lease& Lease::of(Tick tick) { return *leases().find(tick / kTicks); }

Tick Lease::firstUnleased() { return leaseCount.load(std::memory_order_relaxed) * kTicks; }

}  // namespace hostwarp::check
