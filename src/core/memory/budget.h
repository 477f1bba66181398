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
  // A device's share, on which the run's other processes draw too. What is charged to it is
  // charged to the machine as well.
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
