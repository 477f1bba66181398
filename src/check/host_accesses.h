// Finds the host's own accesses to pinned and managed memory that pending work uses.
//
// Such memory is mapped twice, and only the program uses it at its own address. The pages that an
// operation has used are protected there until the host has waited for that operation.
#pragma once

#include <atomic>
#include <mutex>
#include <span>
#include <vector>

#include "check/operation.h"
#include "check/page_traps.h"

namespace hostwarp::check {

class Checker;
struct MemoryRegion;

class HostAccesses final : PageTraps {
 public:
  struct Range {
    u64 begin, end;
    bool isWritten;
  };
  // Extends the last range instead, if it has the same kind and their pages are adjacent.
  static void append(std::vector<Range>& ranges, const Range& range);

  explicit HostAccesses(Checker& checker) : checker_(checker) {}

  // Whether the address is in pinned or managed memory. Registered memory is mapped only once, so
  // protecting it would stop kernels too.
  bool canGuard(u64 address) const;
  void onAllocated(const MemoryRegion& region);
  // Whether guardable memory has ever been allocated, and whether any of it is a variable, which
  // kernels can reach without a pointer argument.
  bool hasMemory() const { return hasMemory_; }
  bool hasVariables() const { return hasVariables_; }

  // Protects the ranges that the operation has used, skipping those that canGuard() refuses.
  void guard(const CheckedOperation& operation, std::span<const Range> ranges);
  void forget(u64 begin, u64 end);

  // Records that the host has waited for this work, and drops the work's guards.
  void reach(const Clock& clock);
  void reach(Clock before, const CheckedOperation& operation);

  // Called when work reads a word that the host may have written as a signal. Returns the clock of
  // all that the host has waited for.
  Clock poll();
  u64 pollCount() const { return polls_; }

 private:
  struct Guard {
    const CheckedOperation* operation;
    Range pages;
    u32 stepsLeft;
  };

  bool onTouch(uintptr_t address, bool writes, bool& wantsStep) override;
  void onStepped() override;
  bool reportIfPending(u64 address, bool writes);
  Range pagesToGuard(const Range& range) const;
  template <class Test>
  void dropIf(Test test);
  void protect(u64 begin, u64 end) const;

  Checker& checker_;
  std::atomic<u64> polls_ = 0;
  std::atomic<bool> hasMemory_ = false, hasVariables_ = false;
  std::mutex mutex_;
  std::vector<Guard> guards_;
  std::vector<u64> openPages_;  // Unprotected while one instruction is single-stepped.
};

}  // namespace hostwarp::check
