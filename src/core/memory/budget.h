// Pages are touched long after they are allocated, and by then running out would kill the process.
// So allocations are counted against what the machine has, and refused beyond it.
#pragma once

#include <atomic>
#include <cstdint>

#include "core/status.h"

namespace hostwarp::core {

class Budget {
 public:
  // All kinds of memory come out of this one.
  static Budget& ofMachine();
  // A device's share. What is charged to it is charged to the machine too.
  explicit Budget(uint64_t bytes) : Budget(bytes, &ofMachine()) {}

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
  Budget(uint64_t bytes, Budget* whole) : left_(bytes), whole_(whole) {}

  bool take(uint64_t bytes);
  void giveBack(uint64_t bytes);

  std::atomic<uint64_t> left_;
  Budget* const whole_;
};

}  // namespace hostwarp::core
