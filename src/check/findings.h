// Collects what the checkers find: folds repeats, applies suppressions, and reports the rest.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "check/operation.h"
#include "check/options.h"
#include "check/verdict.h"
#include "os/channel.h"

namespace hostwarp::check {

// What stands for the file in a line of the PTX itself.
constexpr std::string_view kPtxFile = "<ptx>:";

// One side of a finding: who did what, and where in the source.
struct Party {
  static constexpr u32 kAnyThread = ~0U;  // Of any block.

  std::string action;
  const Operation* operation = nullptr;  // Null if only the place matters.
  u64 blockKeys = 0;
  u32 thread = 0;
  const abi::Site* site = nullptr;

  static Party of(Stamp stamp, std::string action);

  std::string describe() const;
  // "file:line" for each function that the site is inlined in, innermost first.
  std::vector<std::string> lines() const;
  // The innermost that is not in a library's header. Empty if there is none.
  std::string line() const;
};

struct Finding {
  Kind kind;
  std::string headline;
  std::vector<Party> parties;
  std::string memory;
  CallStack caller;  // On the host.
  uint64_t count = 1;
  uint64_t publishedCount = 0, takenCount = 0;

  // Both are printable, and the place is one line. Findings with the same place are repeats.
  std::string text() const;
  std::string place() const;
  // Those of the caller, and then of the calls that made its copies and fills.
  std::vector<os::SourceFrame> hostFrames() const;
};

// "read of 4 bytes".
std::string describeAccess(const abi::Site& site);

class Findings {
 public:
  explicit Findings(const Options& options) : options_(options), verdict_(options.sarifPath) {}

  // The two causes, such as sites, tell repeats apart without describing them. Returns whether the
  // user wants to hear of it.
  template <class Describe>
  bool report(Kind kind, const void* cause, const void* otherCause, Describe describe) {
    if (!options_.kinds.has(kind)) return false;
    const std::lock_guard lock(mutex_);
    const auto [entry, isNew] = byCause_.try_emplace({kind, cause, otherCause});
    if (isNew) {
      entry->second = add(describe());
    } else if (entry->second) {
      ++entry->second->count;
    }
    return entry->second != nullptr;
  }
  void report(Finding finding);

  // Brings the counts of repeats up to date in `hostwarp run`, in case this process never finishes.
  void publishCounts();
  // The reports of all that has been met since the last call, whether or not for the first time.
  std::string takeReports();
  // Sums up, unless `hostwarp run` will. Returns whether this process is to fail.
  bool finish();

 private:
  Finding* add(Finding&& finding);
  bool isSuppressed(const Finding& finding) const;
  void explainLines(const Finding& finding);
  void publish(Finding& finding);

  const Options& options_;
  std::mutex mutex_;
  std::map<std::tuple<Kind, const void*, const void*>, Finding*> byCause_;  // Null if suppressed.
  std::map<std::string, Finding> byPlace_;
  std::vector<Finding*> inOrder_;
  bool hasExplainedLines_ = false, hasExplainedHostLines_ = false;
  Verdict verdict_;
  os::Outbox outbox_;
  bool hasLostRun_ = false;
};

}  // namespace hostwarp::check
