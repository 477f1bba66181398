#include "check/observers/deferred_reads.h"

#include <mutex>
#include <vector>

#include "cpu/vector_units.h"

namespace hostwarp::check {
namespace {

struct SpareLogs {
  std::mutex mutex;
  std::vector<void*> logs;
};

SpareLogs& spares() {
  static SpareLogs& all = *new SpareLogs;
  return all;
}

void* takeSpare() {
  const std::lock_guard lock(spares().mutex);
  if (spares().logs.empty()) return nullptr;
  void* log = spares().logs.back();
  spares().logs.pop_back();
  return log;
}

}  // namespace

void DeferredReads::Recycle::operator()(Log* log) const {
  const std::lock_guard lock(spares().mutex);
  spares().logs.push_back(log);
}

[[gnu::noinline]] void DeferredReads::measureDefined(const CheckedCluster& cluster,
                                                     const Incident& incident, u32 address) {
  const auto placeOf = [&](u32 shared) { return cluster.placeOf(incident.sharedBase + shared); };
  u32 begin = address, end = address;
  for (auto place = placeOf(end); place.isShared && place.page; place = placeOf(end)) {
    const u32 last = place.page->endOfDefined(place.offset);
    end += last - place.offset;
    if (last < Page::kBytes) break;
  }
  while (begin > 0 && begin < end) {
    const CheckedCluster::Place place = placeOf(begin - 1);
    const u32 first = place.page->startOfDefined(place.offset + 1);
    begin -= place.offset + 1 - first;
    if (first > 0) break;
  }
  defined_ = {begin, end};
}

bool DeferredReads::keepAddressesIfDefined(const CheckedCluster& cluster, Incident incident) {
  return cpu::withWideVectors<256>([&] {
    if (!log_) [[unlikely]] {
      void* spare = takeSpare();
      log_.reset(spare ? static_cast<Log*>(spare) : new Log);
    }
    std::array<u32, kWarpSize>& addresses = log_->addresses[listed_];
    const u64* given = incident.operands.first;
    const u32 bytes = incident.site.bytes, lanes = incident.lanes;
    if (incident.rows.isListed()) {
      for (u32 lane = 0; lane < kWarpSize; ++lane) addresses[lane] = given[lane];
    } else if (incident.rows.shift == abi::LaneRows::kWholeWarp) {
      const u32 first = given[0], stride = incident.rows.stride;
      for (u32 lane = 0; lane < kWarpSize; ++lane) addresses[lane] = first + lane * stride;
    } else {
      for (u32 lane = 0; lane < kWarpSize; ++lane) addresses[lane] = incident.first(lane);
    }
    const auto lanesOutside = [&]() __attribute__((always_inline)) {
      if (defined_.end - defined_.begin < bytes) return lanes;
      const u32 begin = defined_.begin, last = defined_.end - begin - bytes;
      u32 outside = 0;
      for (u32 lane = 0; lane < kWarpSize; ++lane)
        outside |= u32{addresses[lane] - begin > last} << lane;
      return outside & lanes;
    };
    u32 doubtful = lanesOutside();
    if (doubtful && !std::exchange(hasMeasured_, true)) {
      measureDefined(cluster, incident, addresses[lowestLane(doubtful)]);
      doubtful = lanesOutside();
    }
    for (; doubtful; doubtful &= doubtful - 1) {
      const CheckedCluster::Place place =
          cluster.placeOf(incident.sharedBase + addresses[lowestLane(doubtful)]);
      if (!place.isShared || !place.page || place.offset + bytes > Page::kBytes ||
          !place.page->isDefined(place.offset, bytes))
        return false;
    }
    ++listed_;
    return true;
  });
}

}  // namespace hostwarp::check
