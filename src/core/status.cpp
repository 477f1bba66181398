#include "core/status.h"

#include <cstdio>
#include <mutex>
#include <unordered_set>

#include "core/immortal.h"

namespace hostwarp::core {

void report(std::string_view message) {
  std::fprintf(stderr, "hostwarp: %.*s\n", static_cast<int>(message.size()), message.data());
}

void reportOnce(const std::string& message) {
  struct Reported {
    std::mutex mutex;
    std::unordered_set<std::string> messages;
  };
  auto& [mutex, messages] = immortal<Reported>();
  const std::lock_guard lock(mutex);
  if (messages.insert(message).second) report(message);
}

void fail(Status status) { throw Error(status); }

void fail(Status status, const std::string& message) {
  reportOnce(message);
  fail(status);
}

}  // namespace hostwarp::core
