#include "core/shared_scheduler.h"

#include <algorithm>

#include "core/device_limits.h"
#include "core/settings.h"
#include "os/stack.h"

namespace hostwarp::core {

using scheduler::Point;

scheduler::Scheduler& sharedScheduler() {
  // For each multiprocessor, in any profile: the scheduler starts before that is settled.
  constexpr uint64_t kMostResidentBlocks =
      std::ranges::max(abi::kDeviceProfiles, {}, &abi::DeviceProfile::residentBlocks)
          .residentBlocks;
  static scheduler::Scheduler& shared =
      scheduler::Scheduler::create({.workers = settings().workers,
                                    .residentBlocks = kMostResidentBlocks * multiprocessorCount(),
                                    .stackBytes = os::kOwnStackBytes});
  return shared;
}

void keepUntil(const Point& point, std::shared_ptr<const void> memory) {
  struct Keeper final : scheduler::Task {
    scheduler::Step next() noexcept override {
      if (point.reached()) return scheduler::Done{};
      return point;
    }

    Point point;
    std::shared_ptr<const void> memory;
  };
  if (point.reached()) return;
  auto keeper = std::make_unique<Keeper>();
  keeper->point = point;
  keeper->memory = std::move(memory);
  scheduler::Queue(sharedScheduler()).submit(std::move(keeper));
}

}  // namespace hostwarp::core
