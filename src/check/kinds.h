// The kinds of finding.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace hostwarp::check {

enum class FindingKind {
  OutOfBounds,
  UseAfterFree,
  Misaligned,
  Uninitialized,
  Race,
  Barrier,
  MissingWait,
  ReadOnly,
  StaleCache,
  ClusterLifetime,
  StreamRace,
  UploadRace,
  HostRace,
  Overlap,
  UnreadError,
  NotRun,
  Leak,
};

struct KindInfo {
  enum Needs { kStrays, kAllAccesses };

  FindingKind kind;
  std::string_view name;
  Needs needs;  // Which accesses kernels must report: only invalid ones (strays), or all.
  std::string_view description;
  bool isInAll = true;
};

// clang-format off
constexpr auto kKinds = std::to_array<KindInfo>({
    {FindingKind::OutOfBounds,     "out-of-bounds",    KindInfo::kStrays,      "An access outside its array"},
    {FindingKind::UseAfterFree,    "use-after-free",   KindInfo::kStrays,      "A use of memory that has been freed"},
    {FindingKind::Misaligned,      "misaligned",       KindInfo::kStrays,      "A misaligned address"},
    {FindingKind::Uninitialized,   "uninitialized",    KindInfo::kAllAccesses, "A use of a value that was never written"},
    {FindingKind::Race,            "race",             KindInfo::kAllAccesses, "Unordered accesses by threads of one launch"},
    {FindingKind::Barrier,         "barrier",          KindInfo::kAllAccesses, "A barrier or warp operation that does not pair up"},
    {FindingKind::MissingWait,     "missing-wait",     KindInfo::kAllAccesses, "No wait for an asynchronous copy or a preceding kernel"},
    {FindingKind::ReadOnly,        "read-only",        KindInfo::kAllAccesses, "A read-only load of data that the kernel writes"},
    {FindingKind::StaleCache,      "stale-cache",      KindInfo::kAllAccesses, "A load that may find old data in the block's cache"},
    {FindingKind::ClusterLifetime, "cluster-lifetime", KindInfo::kAllAccesses, "A use of the shared memory of a block that is not running"},
    {FindingKind::StreamRace,      "stream-race",      KindInfo::kAllAccesses, "Unordered accesses by work in two streams"},
    {FindingKind::UploadRace,      "upload-race",      KindInfo::kAllAccesses, "Work that can overtake an upload from pageable memory"},
    {FindingKind::HostRace,        "host-race",        KindInfo::kAllAccesses, "The host touches memory that pending work uses"},
    {FindingKind::Overlap,         "overlap",          KindInfo::kStrays,      "A copy whose source and target overlap"},
    {FindingKind::UnreadError,     "unread-error",     KindInfo::kStrays,      "A refused launch whose error is never read"},
    {FindingKind::NotRun,          "not-run",          KindInfo::kStrays,      "A kernel that Hostwarp could not run"},
    {FindingKind::Leak,            "leak",             KindInfo::kStrays,      "Memory that is never freed", false},
});
// clang-format on

constexpr const KindInfo& infoOf(FindingKind kind) { return kKinds[static_cast<size_t>(kind)]; }
constexpr std::string_view nameOf(FindingKind kind) { return infoOf(kind).name; }

static_assert(kKinds.back().kind == FindingKind::Leak);
static_assert(std::ranges::all_of(kKinds, [](const KindInfo& info) {
  return &infoOf(info.kind) == &info;
}));

}  // namespace hostwarp::check
