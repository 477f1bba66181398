// One cluster's coverage counters. They are private, so kernels need no atomics, and are added to
// the totals on destruction.
#pragma once

#include <atomic>
#include <vector>

#include "abi/kernel.h"

namespace hostwarp::engine {

class CoverageCounts {
 public:
  CoverageCounts(abi::u64* totals, size_t count) : totals_(totals), counts_(count) {}
  CoverageCounts(const CoverageCounts&) = delete;

  ~CoverageCounts() {
    for (size_t index = 0; index < counts_.size(); ++index)
      if (counts_[index] != 0) std::atomic_ref(totals_[index]) += counts_[index];
  }

  abi::u64* data() { return counts_.data(); }

 private:
  abi::u64* const totals_;
  std::vector<abi::u64> counts_;
};

}  // namespace hostwarp::engine
