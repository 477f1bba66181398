// Finds uses of memory that an asynchronous copy may still be reading or writing.
//
// A copy marks its words with a vector-clock key and a sequence number. A wait raises that key in
// the waiting threads' clocks, and barriers then pass it on like any other entry.
#pragma once

#include <unordered_map>

#include "check/observers/events.h"

namespace hostwarp::check {

class AsyncCopies {
 public:
  explicit AsyncCopies(CheckedCluster& cluster) : cluster_(cluster) {}

  void start(u32 rank);

  bool wants(const Site& site) const {
    return cluster_.launch.traits().hasCopies && !site.has(Site::kLocal);
  }
  void on(WhenAccessed, const Incident& incident);
  void on(const Incident& incident, ByteRange range);
  void on(OnEvents<KernelEvent::CopyIssue>, const Incident& incident);
  // As CopyIssue, for a range that the incident's lanes start to use together.
  void hold(const Incident& incident, ByteRange range, u32 mbarrier);
  void on(OnEvents<KernelEvent::CopyCommit>, const Incident& incident);
  void on(OnEvents<KernelEvent::CopyWait>, const Incident& incident);
  void on(OnEvents<KernelEvent::CopyAttach>, const Incident& incident);
  void on(OnEvents<KernelEvent::CopyTest>, const Incident& incident);

 private:
  // Each warp has one clock key for each queue.
  enum Queue { kGroups, kBulkReads, kBulkWrites, kMatrixReads, kQueues };
  static_assert(CheckedOperation::kFirstCopyKey + kQueues * abi::kMaxBlockThreads / kWarpSize <
                CheckedOperation::kKeysPerBlock);

  struct Mark {
    u64 key = 0;  // 0 for no copy.
    u32 number = 0;
    u32 site : 18 = 0, rank : 4 = 0, thread : 10 = 0;
  };
  struct Word {
    Mark target, source;
  };
  using Words = std::array<Word, Page::kBytes / kWordBytes>;

  // As on the GPU, a wait completes the whole warp's copies, up to the last one that it covers.
  struct Warp {
    u32 issued = 0;
    // By Completion and lane: the value of `issued` at each recent commit of a group.
    std::array<std::array<std::vector<u32>, kWarpSize>, size_t(abi::Completion::MatrixGroup) + 1>
        groups;
  };

  struct Mbarrier {
    u64 key = newKeys(1);
    u32 issued = 0;
    Clock copies;  // The copies that a successful wait on this mbarrier completes.
  };

  static Queue queueOf(abi::Completion completion, bool isTarget);
  static u64 keyOf(const Incident& incident, Queue queue);
  Warp& warpOf(const Incident& incident) {
    return warps_[incident.history.blockKeys() + incident.warp];
  }
  std::array<std::vector<u32>, kWarpSize>& groupsOf(const Incident& incident);
  Mark newMark(const Incident& incident);
  void place(const Incident& incident, u32 lane, ByteRange range, Mark mark, u32 mbarrier);
  void judge(const Incident& incident, u32 lane, ByteRange range, Mark& ended);
  template <class Visit>
  void forEachWord(ByteRange range, bool addsPages, Visit visit);
  void report(const Incident& incident, u32 lane, const Mark& mark);

  CheckedCluster& cluster_;
  std::unordered_map<u64, Words> pages_;
  std::pair<u64, Words*> latestPage_{};  // Caches the last lookup in pages_.
  bool hasGlobalPages_ = false;
  std::unordered_map<u64, Warp> warps_;
  std::unordered_map<u32, Mbarrier> mbarriers_;  // By shared address.
};

}  // namespace hostwarp::check
