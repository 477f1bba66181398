#include "core/shared_scheduler.h"

#include <cstdlib>

#include "core/settings.h"
#include "core/siblings.h"
#include "os/stack.h"

namespace hostwarp::core {

using scheduler::Point;

namespace {

bool yieldsToSiblings() {
  const char* chosen = std::getenv("HOSTWARP_THREADS");
  return !(chosen && *chosen) && settings().workers > 1 && mayHaveSiblings();
}

}  // namespace

scheduler::Scheduler& sharedScheduler() {
  static scheduler::Scheduler& shared = scheduler::Scheduler::create(
      {.workers = settings().workers,
       .stackBytes = os::kOwnStackBytes,
       .shuffleSeed = settings().shuffleSeed,
       .threadsForGrid = yieldsToSiblings() ? threadsBesideSiblings : nullptr});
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
