// The limits that a program can set on a context, rounded and bounded as the driver does it.
#pragma once

#include <cuda.h>

#include <array>
#include <atomic>
#include <cstdint>

namespace hostwarp::core {

class ContextLimits {
 public:
  ContextLimits();

  uint64_t get(CUlimit which) const;
  void set(CUlimit which, uint64_t value);

 private:
  std::array<std::atomic<uint64_t>, CU_LIMIT_MAX> values_{};
};

}  // namespace hostwarp::core
