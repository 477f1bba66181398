// Follows a call of a replacement library, which says what it reads and writes. It takes its place
// in the order of streams from the current turn.
#pragma once

#include <mutex>
#include <optional>

#include "abi/library_call.h"
#include "check/transfer.h"

namespace hostwarp::check {

class CheckedLibraryCall {
 public:
  // The name and the call stack last for the whole run.
  CheckedLibraryCall(Checker& checker, const char* name, const CallStack& caller);

  // These may be called from any thread.
  void use(u64 address, const abi::Footprint& footprint, abi::MemoryUse use);
  void onIllegalAddress(const std::string& cause);

  // For calls that wait for each other: one call passes its past() to the other's follow().
  Clock past() const { return turn_ ? turn_->before : Clock(); }
  void follow(const Clock& past) {
    if (turn_) turn_->before.join(past);
  }

 private:
  bool isInBounds(u64 address, const abi::Footprint& footprint, abi::MemoryUse use);
  std::optional<u64> firstUndefined(u64 address, u64 bytes) const;
  template <class Describe>
  void report(FindingKind kind, const char* action, Describe describe);

  Checker& checker_;
  const char* const name_;
  const CallStack& caller_;
  Turn* const turn_ = Turn::current();
  std::mutex mutex_;
  CheckedTransfer accesses_;
  bool hasStrayed_ = false;
};

}  // namespace hostwarp::check
