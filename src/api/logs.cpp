// The log of errors.
#include <algorithm>
#include <fstream>
#include <numeric>
#include <utility>

#include "api/entry.h"
#include "core/error_log.h"

namespace hostwarp::api {
namespace {

using core::LogListener;

constexpr std::string_view kSomeAreMissing = "Older messages are missing\n";

std::string textOf(const core::LogExcerpt& excerpt) {
  return std::accumulate(excerpt.lines.begin(), excerpt.lines.end(),
                         std::string(excerpt.isIncomplete ? kSomeAreMissing : ""));
}

}  // namespace

HOSTWARP_API_RETURNING(void, Always, cuLogsRegisterCallback, CUlogsCallback callback,
                       void* userData, CUlogsCallbackHandle* handle) {
  require(callback != nullptr);
  setIfGiven(handle, LogListener::publish(std::make_shared<LogListener>(callback, userData)));
}
HOSTWARP_ALIAS(cudaLogsRegisterCallback, cuLogsRegisterCallback);

HOSTWARP_API_RETURNING(void, Always, cuLogsUnregisterCallback, CUlogsCallbackHandle handle) {
  require(LogListener::withdraw(handle) != nullptr);
}
HOSTWARP_ALIAS(cudaLogsUnregisterCallback, cuLogsUnregisterCallback);

HOSTWARP_API_RETURNING(void, Always, cuLogsCurrent, CUlogIterator* position, unsigned /*flags*/) {
  out(position) = core::logEnd();
}
HOSTWARP_ALIAS(cudaLogsCurrent, cuLogsCurrent);

HOSTWARP_API_RETURNING(void, Always, cuLogsDumpToFile, CUlogIterator* position, const char* path,
                       unsigned /*flags*/) {
  const core::LogExcerpt excerpt = core::logSince(position ? *position : 0);
  require((std::ofstream(&in(path)) << textOf(excerpt) << std::flush).good());
  setIfGiven(position, excerpt.end);
}
HOSTWARP_ALIAS(cudaLogsDumpToFile, cuLogsDumpToFile);

HOSTWARP_API_RETURNING(void, Always, cuLogsDumpToMemory, CUlogIterator* position, char* buffer,
                       size_t* size, unsigned /*flags*/) {
  require(buffer != nullptr);
  const size_t room = std::exchange(out(size), 0);
  core::LogExcerpt excerpt = core::logSince(position ? *position : 0);
  while (!excerpt.lines.empty() && textOf(excerpt).size() >= room) {
    require(excerpt.lines.size() > 1);
    excerpt.lines.erase(excerpt.lines.begin());
    excerpt.isIncomplete = true;
  }
  const std::string text = textOf(excerpt);
  if (room > 0) std::copy_n(text.c_str(), text.size() + 1, buffer);
  *size = text.size();
  setIfGiven(position, excerpt.end);
}
HOSTWARP_ALIAS(cudaLogsDumpToMemory, cuLogsDumpToMemory);

}  // namespace hostwarp::api
