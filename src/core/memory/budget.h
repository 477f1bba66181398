// Pages are touched long after they are allocated, and by then running out would kill the process.
// So allocations are counted against what the machine has, and refused beyond it.
#pragma once

#include <atomic>
#include <cstdint>

#include "core/status.h"

namespace hostwarp::core {

class Budget {
 public:
  explicit Budget(uint64_t bytes) : left_(bytes) {}

  uint64_t left() const { return left_; }

  // Holds bytes of a budget for as long as it lives.
  class Charge {
   public:
    Charge(Budget& budget, uint64_t bytes) : budget_(budget), bytes_(bytes) {
      uint64_t left = budget.left_;
      do {
        require(bytes <= left, CUDA_ERROR_OUT_OF_MEMORY);
      } while (!budget.left_.compare_exchange_weak(left, left - bytes));
    }
    ~Charge() { budget_.left_ += bytes_; }
    Charge(const Charge&) = delete;

   private:
    Budget& budget_;
    const uint64_t bytes_;
  };

 private:
  std::atomic<uint64_t> left_;
};

}  // namespace hostwarp::core
