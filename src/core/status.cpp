#include "core/status.h"

#include <mutex>
#include <unordered_set>

#include "core/error_log.h"
#include "core/immortal.h"
#include "os/message.h"

namespace hostwarp::core {

void report(std::string_view message) { os::say(message); }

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
  throw ExplainedError(status, message);
}

}  // namespace hostwarp::core
