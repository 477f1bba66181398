#include "core/siblings.h"

#include <pthread.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <system_error>

#include "core/settings.h"
#include "os/machine.h"
#include "os/segment.h"

namespace hostwarp::core {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto kBetweenLooks = 100ms;
// A process counts as busy for this long after it has started a grid.
constexpr auto kBusyTime = 500ms;
// An unusual size, so that the search for notices opens few unrelated segments.
constexpr uint64_t kNoticeBytes = 53 << 12;

// Each process publishes a Notice in a segment with the run's token, which vanishes when it exits.
struct Notice {
  struct Memory {
    std::atomic<int64_t> capacity, used;
  };

  Memory& of(int ordinal) { return devices[settings().visibleDevices[ordinal]]; }

  std::atomic<Clock::time_point> lastBusy;
  std::array<Memory, kMaxDevices> devices;  // By installed device number.
};

// Null outside a run, and where the system gives no segment.
const os::Segment* ownSegment() {
  static const os::Segment* segment = []() -> const os::Segment* {
    const char* run = std::getenv(kRunVariable);
    const uint64_t token = run ? std::strtoull(run, nullptr, 10) : 0;
    if (token == 0 || os::localRanks() > 1) return nullptr;
    // A child does not inherit the mapping, but its exit handlers may free memory.
    pthread_atfork(nullptr, nullptr, [] { segment = nullptr; });
    try {
      return os::Segment::create(kNoticeBytes, token).release();
    } catch (const std::system_error&) {
      return nullptr;
    }
  }();
  return segment;
}

Notice& noticeIn(const os::Segment& segment) { return *static_cast<Notice*>(segment.start()); }

// Includes this process's notice, and visits only that if opening the others fails.
template <class Visit>
void forEachNotice(Visit visit) try {
  for (const auto& segment : os::Segment::openAll(ownSegment()->name().token, kNoticeBytes))
    visit(noticeIn(*segment));
} catch (const std::system_error&) {
  visit(noticeIn(*ownSegment()));
}

}  // namespace

bool mayHaveSiblings() { return ownSegment() != nullptr; }

unsigned threadsBesideSiblings() {
  static const unsigned cpus = os::usableCpus();
  static constinit std::atomic<unsigned> share = 1;
  std::atomic<Clock::time_point>& lastBusy = noticeIn(*ownSegment()).lastBusy;
  const Clock::time_point now = Clock::now();
  if (now - lastBusy.load(std::memory_order_relaxed) < kBetweenLooks) return share;
  unsigned busy = 0;
  lastBusy = now;
  forEachNotice([&](const Notice& notice) { busy += now - notice.lastBusy.load() < kBusyTime; });
  return share = std::max(cpus / std::max(busy, 1U), 1U);
}

void noteDeviceCapacity(int device, uint64_t bytes) {
  if (ownSegment()) noticeIn(*ownSegment()).of(device).capacity = static_cast<int64_t>(bytes);
}

void noteDeviceMemoryUsed(int device, int64_t bytesAdded) {
  if (ownSegment()) noticeIn(*ownSegment()).of(device).used += bytesAdded;
}

// A process that starts later finds less memory available, so take the largest capacity.
int64_t deviceMemoryBesideSiblings(int device) {
  if (!ownSegment()) return INT64_MAX;
  int64_t capacity = 0, used = 0;
  forEachNotice([&](Notice& notice) {
    const Notice::Memory& memory = notice.of(device);
    capacity = std::max(capacity, memory.capacity.load());
    used += memory.used;
  });
  return capacity > 0 ? capacity - used : INT64_MAX;
}

}  // namespace hostwarp::core
