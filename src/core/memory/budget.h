// Linux commits pages only when they are touched, and running out then kills the process. So
// allocations are counted against the machine's memory, and refused beyond it.
#pragma once

#include <atomic>
#include <cstdint>

#include "core/status.h"

namespace hostwarp::core {

class Budget {
 public:
  // The budget to which every kind of memory is charged.
  static Budget& ofMachine();
  // A device's share, which the run's other processes also draw on. Charges to it are passed on to
  // the machine's budget.
  Budget(uint64_t bytes, int device);

  uint64_t left() const;

  // Holds bytes of a budget for as long as it lives.
  class Charge {
   public:
    Charge(Budget& budget, uint64_t bytes);
    ~Charge() { budget_.giveBack(bytes_); }
    Charge(const Charge&) = delete;

   private:
    Budget& budget_;
    const uint64_t bytes_;
  };

 private:
  explicit Budget(uint64_t bytes) : left_(bytes) {}

  bool take(uint64_t bytes);
  bool fitsBesideSiblings(uint64_t bytes);
  void giveBack(uint64_t bytes);

  std::atomic<uint64_t> left_;
  Budget* const whole_ = nullptr;  // Null for the machine's own.
  const int device_ = 0;
  std::atomic<uint64_t> takenSinceLook_ = 0;
};

}  // namespace hostwarp::core
