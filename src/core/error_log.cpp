#include "core/error_log.h"

#include <fmt/core.h>
#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <deque>

namespace hostwarp::core {
namespace {

// The whole log then fits in the 25,600 bytes that CUDA documents.
constexpr size_t kMostLines = 100, kLongestLine = 255;

struct Log {
  std::mutex mutex;
  std::deque<std::string> lines;
  CUlogIterator end = 0;
};

std::string lineFor(const std::string& message) {
  using namespace std::chrono;
  const hh_mm_ss now(floor<milliseconds>(system_clock::now().time_since_epoch()) % days(1));
  std::string line = fmt::format("[{:02}:{:02}:{:02}.{:03}][{}][CUDA][E] {}", now.hours().count(),
                                 now.minutes().count(), now.seconds().count(),
                                 now.subseconds().count(), pthread_self(), message);
  line.resize(std::min(line.size(), kLongestLine - 1));
  return line + '\n';
}

}  // namespace

void logError(std::string message) {
  {
    auto& [mutex, lines, end] = immortal<Log>();
    const std::lock_guard lock(mutex);
    lines.push_back(lineFor(message));
    if (lines.size() > kMostLines) lines.pop_front();
    ++end;
  }
  for (const auto& listener : LogListener::all())
    listener->callback(listener->userData, CU_LOG_LEVEL_ERROR, message.data(), message.size());
}

CUlogIterator logEnd() {
  Log& log = immortal<Log>();
  const std::lock_guard lock(log.mutex);
  return log.end;
}

LogExcerpt logSince(CUlogIterator first) {
  auto& [mutex, lines, end] = immortal<Log>();
  const std::lock_guard lock(mutex);
  require(first <= end);
  const size_t wanted = end - first;
  return {{lines.end() - ptrdiff_t(std::min(wanted, lines.size())), lines.end()},
          wanted > lines.size(),
          end};
}

}  // namespace hostwarp::core
