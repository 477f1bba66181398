#include "core/streams/guarded_work.h"

#include <chrono>
#include <cstring>
#include <mutex>
#include <thread>

#include "check/checker.h"
#include "core/immortal.h"
#include "core/memory/checking.h"

namespace hostwarp::core {
namespace {

using namespace std::chrono_literals;

// The waits are bounded, since the work may itself be waiting for the host.
constexpr auto kLongestWait = 500ms, kLongestWaitForHostCall = 2ms;

bool guards(Address address) { return checker()->host.canGuard(address); }

bool guards(const KernelLaunch& launch) {
  if (checker()->host.hasVariables()) return true;
  const size_t bytes = launch.function->description().parameterBytes;
  for (size_t offset = 0; offset + sizeof(Address) <= bytes; offset += sizeof(Address)) {
    Address word = 0;
    std::memcpy(&word, launch.arguments.data() + offset, sizeof word);
    if (guards(word)) return true;
  }
  return false;
}

// The last work whose wait timed out. Later work is probably stuck behind it, so is not waited for.
struct Straggler {
  std::mutex mutex;
  scheduler::Point end;
};

}  // namespace

bool checkerGuardsAnyMemory() { return checker() && checker()->host.hasMemory(); }

bool checkerGuardsMemoryOf(const Operation& operation) {
  if (!checkerGuardsAnyMemory()) return false;
  if (const auto* copy = std::get_if<Copy>(&operation))
    return guards(copy->to.address) || guards(copy->from.address);
  if (const auto* fill = std::get_if<Fill>(&operation)) return guards(fill->to.address);
  // What a library uses is known only as it runs.
  if (const auto* call = std::get_if<LibraryCall>(&operation)) return !call->work->mayPark();
  const auto* launch = std::get_if<KernelLaunch>(&operation);
  return launch && guards(*launch);
}

void letCheckerSee(const scheduler::Point& end) {
  auto& straggler = immortal<Straggler>();
  if (const std::lock_guard lock(straggler.mutex); !straggler.end.reached()) return;
  const uint64_t polls = checker()->host.pollCount();
  const auto deadline = std::chrono::steady_clock::now() + kLongestWait;
  auto patience = deadline;
  end.hurry();
  while (!end.poll() && polls == checker()->host.pollCount()) {
    const auto now = std::chrono::steady_clock::now();
    patience =
        isAnyHostCallRunning() ? std::min(patience, now + kLongestWaitForHostCall) : deadline;
    if (now > patience) {
      const std::lock_guard lock(straggler.mutex);
      straggler.end = end;
      return;
    }
    std::this_thread::sleep_for(20us);
  }
}

}  // namespace hostwarp::core
