#include "core/memory/budget.h"

#include <algorithm>

#include "core/settings.h"
#include "core/siblings.h"
#include "os/machine.h"

namespace hostwarp::core {
namespace {

constexpr uint64_t kWorthLooking = 64 << 20;

// The program's own data, or other processes, may have grown since CUDA started. Asking the system
// is too slow for small requests. The figure fluctuates, so allow 1/16 of slack rather than refuse
// what was just reported as free.
bool isStillAvailable(uint64_t bytes) {
  return bytes < kWorthLooking || bytes - bytes / 16 <= os::availableMemory();
}

}  // namespace

Budget& Budget::ofMachine() {
  static Budget machine(settings().availableMemory);
  return machine;
}

Budget::Budget(uint64_t bytes, int device) : left_(bytes), whole_(&ofMachine()), device_(device) {
  noteDeviceCapacity(device, bytes);
}

uint64_t Budget::left() const {
  if (!whole_) return left_;
  const uint64_t besideSiblings = std::max<int64_t>(deviceMemoryBesideSiblings(device_), 0);
  return std::min({left_.load(), whole_->left(), besideSiblings});
}

Budget::Charge::Charge(Budget& budget, uint64_t bytes) : budget_(budget), bytes_(bytes) {
  require(isStillAvailable(bytes) && budget.take(bytes), CUDA_ERROR_OUT_OF_MEMORY);
}

bool Budget::take(uint64_t bytes) {
  uint64_t left = left_;
  do {
    if (bytes > left) return false;
  } while (!left_.compare_exchange_weak(left, left - bytes));
  if (!whole_) return true;
  // Publish before checking, so that two processes cannot both take the last bytes.
  noteDeviceMemoryUsed(device_, static_cast<int64_t>(bytes));
  if (fitsBesideSiblings(bytes) && whole_->take(bytes)) return true;
  noteDeviceMemoryUsed(device_, -static_cast<int64_t>(bytes));
  left_ += bytes;
  return false;
}

bool Budget::fitsBesideSiblings(uint64_t bytes) {
  if (bytes == 0 || (takenSinceLook_ += bytes) < kWorthLooking) return true;
  if (deviceMemoryBesideSiblings(device_) < 0) return false;
  takenSinceLook_ = 0;
  return true;
}

void Budget::giveBack(uint64_t bytes) {
  left_ += bytes;
  if (!whole_) return;
  noteDeviceMemoryUsed(device_, -static_cast<int64_t>(bytes));
  whole_->giveBack(bytes);
}

}  // namespace hostwarp::core
