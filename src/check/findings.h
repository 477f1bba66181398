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

namespace hostwarp::check {

// One side of a finding: who did what, and where in the source.
struct Party {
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
  std::string caller;  // On the host.
  uint64_t count = 1;

  std::string text() const;
};

// "1 byte", "2 bytes".
std::string counted(uint64_t count, const char* noun);
// "read of 4 bytes".
std::string describeAccess(const abi::Site& site);

class Findings {
 public:
  explicit Findings(const Options& options) : options_(options) {}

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

  // Prints the counts and completes the SARIF file. Returns whether the run is to fail.
  bool finish();

 private:
  Finding* add(Finding&& finding);
  bool isSuppressed(const Finding& finding) const;
  void explainLines(const Finding& finding);
  void saveSarif();

  const Options& options_;
  std::mutex mutex_;
  std::map<std::tuple<Kind, const void*, const void*>, Finding*> byCause_;  // Null if suppressed.
  std::map<std::string, Finding> byPlace_;
  std::vector<const Finding*> inOrder_;
  bool hasExplainedLines_ = false;
  bool cannotSave_ = false;
};

}  // namespace hostwarp::check
