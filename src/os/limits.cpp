#include "os/limits.h"

#include <sys/resource.h>

#include <cstring>

namespace hostwarp::os {
namespace {

uint64_t limitOn(decltype(RLIMIT_AS) resource) {
  static_assert(RLIM_INFINITY == kUnlimited);
  rlimit limit{.rlim_cur = RLIM_INFINITY};
  getrlimit(resource, &limit);
  return limit.rlim_cur;
}

struct ExplainedErrors final : std::error_category {
  const char* name() const noexcept override { return "system"; }
  std::string message(int error) const override { return explain(error); }
};

}  // namespace

uint64_t addressLimit() { return limitOn(RLIMIT_AS); }
uint64_t fileSizeLimit() { return limitOn(RLIMIT_FSIZE); }

std::string explain(int error) {
  using std::to_string;
  if (error == ENOMEM && addressLimit() != kUnlimited) {
    return "`ulimit -v` allows only " + to_string(addressLimit() >> 20) +
           " MiB of addresses, and Hostwarp reserves far more of them than it fills; use "
           "`ulimit -v unlimited`, and limit memory with a container instead";
  }
  if (error == EFBIG && fileSizeLimit() != kUnlimited)
    return "`ulimit -f` allows files of only " + to_string(fileSizeLimit()) + " bytes; raise it";
  if (error == EMFILE)
    return "`ulimit -n` allows only " + to_string(limitOn(RLIMIT_NOFILE)) + " open files; raise it";
  return std::strerror(error);
}

std::system_error failure(const std::string& action, int error) {
  static const auto& category = *new ExplainedErrors;  // Outlives exit handlers.
  return {error, category, action};
}

}  // namespace hostwarp::os
