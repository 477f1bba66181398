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

// The prefix that replaces the file name in a location that is a PTX line.
constexpr std::string_view kPtxFile = "<ptx>:";

// One side of a finding: who did what, and where in the source.
struct Party {
  static constexpr u32 kAnyThread = ~0U;  // The block is unknown too.

  std::string action;
  const CheckedOperation* operation = nullptr;  // Null if only the place matters.
  u64 blockKeys = 0;
  u32 thread = 0;
  const abi::Site* site = nullptr;

  static Party of(Stamp stamp, std::string action);

  std::string describe() const;
  // "file:line" for each function that the site is inlined in, innermost first.
  std::vector<std::string> lines() const;
  // The innermost of lines() outside library headers, or else the outermost. Empty if none.
  std::string line() const;
};

struct Finding {
  FindingKind kind;
  std::string headline;
  std::vector<Party> parties;
  std::string memory;
  CallStack caller;  // On the host.
  uint64_t count = 1;
  uint64_t publishedCount = 0, takenCount = 0;

  // Both are safe to print, and place() is one line. Findings with the same place are repeats.
  std::string text() const;
  std::string place() const;
  // The frames of `caller`, then those of the host calls behind the parties' copies and fills.
  std::vector<os::SourceFrame> hostFrames() const;
};

// "read of 4 bytes".
std::string describeAccess(const abi::Site& site);

class Findings {
 public:
  explicit Findings(const CheckOptions& options) : options_(options), verdict_(options.sarifPath) {}

  // The two causes, such as sites, identify repeats, so `describe` is called only the first time.
  // Returns false if the kind is not asked for or the finding is suppressed.
  template <class Describe>
  bool report(FindingKind kind, const void* cause, const void* otherCause, Describe describe) {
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

  // Sends the current repeat counts to `hostwarp run`, in case this process never calls finish().
  void publishCounts();
  // The text of every finding that has occurred since the last call, including repeats.
  std::string takeReports();
  // Prints the summary, unless `hostwarp run` will. Returns whether this process is to fail.
  bool finish();

 private:
  Finding* add(Finding&& finding);
  bool isSuppressed(const Finding& finding) const;
  void explainLines(const Finding& finding);
  void publish(Finding& finding);

  const CheckOptions& options_;
  std::mutex mutex_;
  std::map<std::tuple<FindingKind, const void*, const void*>, Finding*>
      byCause_;  // Null if suppressed.
  std::map<std::string, Finding> byPlace_;
  std::vector<Finding*> inOrder_;
  bool hasExplainedLines_ = false, hasExplainedHostLines_ = false;
  Verdict verdict_;
  os::Outbox outbox_;
  bool hasLostRun_ = false;
};

}  // namespace hostwarp::check
