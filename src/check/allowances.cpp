#include "check/allowances.h"

#include <algorithm>
#include <cstring>

#include "abi/value_digest.h"

namespace hostwarp::check {
namespace {

using abi::Site;

bool isFlag(Stamp stamp, const Party& party) {
  return stamp.has(Stamp::kStrong) &&
         !(party.site && party.site->event == abi::KernelEvent::Update);
}

// The host may use a copy or fill to set or read a flag of a running kernel.
bool signals(const Party& host, Stamp access, const Party& kernel) {
  const CheckedOperation::Type type = host.operation->type;
  return (type == CheckedOperation::Type::Transfer || type == CheckedOperation::Type::Upload) &&
         isFlag(access, kernel);
}

// Whether both sites store the same uniform value, as when many threads set one flag.
bool writeOneValue(const Site& first, const Site& second, Relation relation) {
  const Site::Flag same = relation > Relation::SameBlock ? Site::kSameInGrid : Site::kSameInBlock;
  return first.has(same) && second.has(same) && first.value == second.value;
}

u64 digestOf(const void* bytes, u32 count) {
  u64 digest = 0;
  for (u32 offset = 0; offset < count; offset += sizeof(u64)) {
    u64 word = 0;
    std::memcpy(&word, static_cast<const char*>(bytes) + offset,
                std::min<size_t>(count - offset, sizeof word));
    digest = digest * abi::kDigestFactor + word;
  }
  return digest;
}

// Only `lane`'s conflict was recorded, so check that the neighbouring lanes also store the same
// value as every other lane that writes to their address.
bool neighboursAgree(const Incident& incident, u32 neighbours, u32 lane) {
  bool agree = true;
  forEachLane(neighbours, [&](u32 one) {
    const u64 address = incident.addressOf(one);
    if (address == incident.addressOf(lane)) return;
    forEachLane(incident.lanes, [&](u32 other) {
      agree &=
          incident.addressOf(other) != address || incident.second(other) == incident.second(one);
    });
  });
  return agree;
}

}  // namespace

bool Polled::covers(u64 address) const {
  for (u64 distance = 0; distance < sizeof(u64); ++distance) {
    if (all_.contains(address - distance)) return true;
  }
  return false;
}

bool isHarmless(const Conflict& conflict) {
  const Party earlier = Party::of(conflict.earlier, {}), later = Party::of(conflict.later, {});
  if (earlier.operation == later.operation)
    return writeOneValue(*earlier.site, *later.site, conflict.relation);
  // An ordered conflict is a read-only load after a write, which is fine across launches.
  if (conflict.relation != Relation::OtherOperation) return true;
  // A dependent launch cannot start until the loads before the trigger have their values.
  if (earlier.operation == later.operation->overlapped && !conflict.earlier.has(Stamp::kWrites) &&
      !earlier.site->has(Site::kAfterTrigger))
    return true;
  return signals(earlier, conflict.later, later) || signals(later, conflict.earlier, earlier);
}

// Only writes within one block are compared by value, since another block's write may not have
// reached memory yet.
bool storesSameValue(const CheckedCluster& cluster, const Incident& incident, u32 lanes,
                     const Conflict& conflict) {
  const Stamp earlier = conflict.earlier, later = conflict.later;
  if (!incident.site.has(Site::kTellsValue) || earlier.flags() != Stamp::kWrites ||
      conflict.relation > Relation::SameBlock)
    return false;
  const u32 lane = later.lane(), other = earlier.lane();
  if (((earlier.bits ^ later.bits) & ~Stamp::kLaneBits) == 0 && (incident.lanes >> other & 1) &&
      incident.addressOf(other) == incident.addressOf(lane))
    return incident.second(other) == incident.second(lane) &&
           neighboursAgree(incident, lanes, lane);
  bool isSame = cluster.isShared(incident.addressOf(lane));
  forEachLane(lanes, [&](u32 one) {
    isSame = isSame && digestOf(cluster.bytesAt(incident.addressOf(one)), incident.site.bytes) ==
                           incident.second(one);
  });
  return isSame;
}

bool isSettledByPolling(const Polled& polled, const Conflict& conflict, u64 address) {
  return conflict.earlier.has(Stamp::kStrong) && !conflict.later.has(Stamp::kStrong) &&
         conflict.relation != Relation::OtherOperation &&
         !Party::of(conflict.later, {}).site->has(Site::kReadOnly) &&
         (conflict.later.has(Stamp::kWrites) || conflict.relation > Relation::SameBlock) &&
         polled.covers(address);
}

}  // namespace hostwarp::check
