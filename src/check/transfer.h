// Follows a copy, a fill, or other work of a stream that is not a kernel. It takes its place in the
// order of streams from the current turn.
#pragma once

#include "check/checker.h"
#include "check/races.h"

namespace hostwarp::check {

class CheckedTransfer {
 public:
  CheckedTransfer(Checker& checker, CheckedOperation::Type type, const std::string& name,
                  const CallStack& caller = {});
  ~CheckedTransfer();
  CheckedTransfer(const CheckedTransfer&) = delete;

  const CheckedOperation& operation() const { return history_.operation(); }

  // An address of 0 stands for ordinary host memory.
  void copy(u64 to, u64 from, u64 bytes);
  void fill(u64 to, u64 bytes);
  // Of bytes that are used as values.
  void read(u64 address, u64 bytes) { record(address, bytes, 0); }
  void write(u64 address, u64 bytes);
  void free(const MemoryRegion& region);

  // For a word that a stream writes, or has waited for.
  void signal(u64 address, u64 bytes);
  void acquire(u64 address);

 private:
  Stamp record(u64 address, u64 bytes, u64 flags);
  void release(u64 address);
  bool isOnHost(u64 address) const;

  Checker& checker_;
  Turn* const turn_ = Turn::current();
  History history_;
  // Indexed by whether the range is written.
  std::array<std::vector<HostAccesses::Range>, 2> used_;
};

// Rows of bytes at rising addresses.
struct Box {
  u64 address, rowPitch, slicePitch;
  u64 rowBytes, rows, slices;
};

// Reports a copy whose source and target have a byte in common, unless they are the same.
void checkOverlap(Checker& checker, const Box& to, const Box& from);

}  // namespace hostwarp::check
