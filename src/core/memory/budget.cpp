#include "core/memory/budget.h"

#include <algorithm>

#include "core/settings.h"
#include "os/machine.h"

namespace hostwarp::core {
namespace {

// The program's own data, or other processes, may have grown since CUDA started. Looking is too
// slow for small requests. The figure wavers, and must not refuse what was just reported as free.
bool isStillAvailable(uint64_t bytes) {
  constexpr uint64_t kWorthLooking = 64 << 20;
  return bytes < kWorthLooking || bytes - bytes / 16 <= os::availableMemory();
}

}  // namespace

Budget& Budget::ofMachine() {
  static Budget machine(settings().availableMemory, nullptr);
  return machine;
}

uint64_t Budget::left() const {
  return std::min(left_.load(), whole_ ? whole_->left() : UINT64_MAX);
}

Budget::Charge::Charge(Budget& budget, uint64_t bytes) : budget_(budget), bytes_(bytes) {
  require(isStillAvailable(bytes) && budget.take(bytes), CUDA_ERROR_OUT_OF_MEMORY);
}

bool Budget::take(uint64_t bytes) {
  uint64_t left = left_;
  do {
    if (bytes > left) return false;
  } while (!left_.compare_exchange_weak(left, left - bytes));
  if (!whole_ || whole_->take(bytes)) return true;
  left_ += bytes;
  return false;
}

void Budget::giveBack(uint64_t bytes) {
  left_ += bytes;
  if (whole_) whole_->giveBack(bytes);
}

}  // namespace hostwarp::core
