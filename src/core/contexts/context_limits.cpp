#include "core/contexts/context_limits.h"

#include <algorithm>

#include "core/contexts/device.h"
#include "core/contexts/device_limits.h"

namespace hostwarp::core {
namespace {

constexpr uint64_t kKiB = 1024;
constexpr uint64_t kMiB = 1024 * kKiB;

// Means the profile's default. It is looked up later, as making a context must not fix the profile.
constexpr uint64_t kByProfile = UINT64_MAX;

uint64_t persistingCacheUnit() { return (profile().persistingCacheBytes() + 9) / 10; }

void requireSupported(CUlimit which) {
  require(which >= 0 && which < CU_LIMIT_MAX);
  require(which != CU_LIMIT_DEV_RUNTIME_SYNC_DEPTH && which != CU_LIMIT_CIG_SHMEM_FALLBACK_ENABLED,
          CUDA_ERROR_UNSUPPORTED_LIMIT);
}

uint64_t granted(CUlimit which, uint64_t wanted) {
  switch (which) {
    case CU_LIMIT_STACK_SIZE:
      require(wanted <= 512 * kKiB);
      return roundUp(wanted, 16);
    case CU_LIMIT_PRINTF_FIFO_SIZE:
      return roundUp(std::clamp(wanted, 512 * kKiB, 2048 * kMiB), 256);
    case CU_LIMIT_MALLOC_HEAP_SIZE:
      return roundUp(std::max(std::min(wanted, Device::totalMemory()), 4 * kMiB), 64 * kKiB);
    case CU_LIMIT_DEV_RUNTIME_PENDING_LAUNCH_COUNT:
      return std::clamp<uint64_t>(wanted, 32, 599186);
    case CU_LIMIT_MAX_L2_FETCH_GRANULARITY:
      require(wanted <= 128);
      return wanted;
    case CU_LIMIT_PERSISTING_L2_CACHE_SIZE:
      require(persistingCacheUnit() != 0, CUDA_ERROR_UNSUPPORTED_LIMIT);
      require(wanted <= static_cast<uint64_t>(profile().persistingCacheBytes()));
      return std::min<uint64_t>(roundUp(wanted, persistingCacheUnit()),
                                profile().persistingCacheBytes());
    default:
      fail(CUDA_ERROR_NOT_PERMITTED);
  }
}

}  // namespace

ContextLimits::ContextLimits() {
  values_[CU_LIMIT_STACK_SIZE] = kKiB;
  values_[CU_LIMIT_PRINTF_FIFO_SIZE] = 8448 * kKiB;
  values_[CU_LIMIT_MALLOC_HEAP_SIZE] = 8 * kMiB;
  values_[CU_LIMIT_DEV_RUNTIME_PENDING_LAUNCH_COUNT] = 2048;
  values_[CU_LIMIT_MAX_L2_FETCH_GRANULARITY] = 64;
  values_[CU_LIMIT_PERSISTING_L2_CACHE_SIZE] = kByProfile;
}

uint64_t ContextLimits::get(CUlimit which) const {
  requireSupported(which);
  if (which == CU_LIMIT_SHMEM_SIZE) return profile().mostSharedBytesOfBlock();
  const uint64_t value = values_[which];
  return value == kByProfile ? 3 * persistingCacheUnit() : value;
}

void ContextLimits::set(CUlimit which, uint64_t value) {
  requireSupported(which);
  values_[which] = granted(which, value);
}

}  // namespace hostwarp::core
