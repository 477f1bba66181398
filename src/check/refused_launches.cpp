#include "check/refused_launches.h"

namespace hostwarp::check {

void RefusedLaunches::onNotRun(const std::string& kernel, const std::string& error) {
  findings_.report({FindingKind::NotRun,
                    "Hostwarp cannot run a kernel, so it is not checked",
                    {{"launch of " + kernel + ": " + error}},
                    "",
                    CallStack::here()});
}

void RefusedLaunches::onSilentRefusal(const std::string& kernel, const std::string& error) {
  const Finding finding{FindingKind::UnreadError,
                        "a launch was refused, and cudaGetLastError() was never called",
                        {{"launch of " + kernel + ": " + error}},
                        "",
                        CallStack::here()};
  const std::lock_guard lock(mutex_);
  unread_[std::this_thread::get_id()].try_emplace(finding.caller, finding);
}

void RefusedLaunches::onLastErrorRead() {
  const std::lock_guard lock(mutex_);
  unread_.erase(std::this_thread::get_id());
}

void RefusedLaunches::reportUnread() {
  const std::lock_guard lock(mutex_);
  for (auto& [thread, launches] : std::exchange(unread_, {})) {
    for (auto& [caller, finding] : launches) findings_.report(std::move(finding));
  }
}

}  // namespace hostwarp::check
