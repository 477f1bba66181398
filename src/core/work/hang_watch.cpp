#include "core/work/hang_watch.h"

#include <semaphore.h>

#include <atomic>
#include <chrono>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "core/immortal.h"
#include "core/work/hang_report.h"
#include "engine/grid_run.h"
#include "os/ending_signals.h"
#include "os/message.h"
#include "os/stack.h"
#include "os/thread.h"

namespace hostwarp::core {
namespace {

using namespace std::chrono_literals;

constexpr auto kTick = 20ms;
constexpr auto kLongestStall = 500ms;
// The thread that the signal interrupted may hold a lock that the report needs.
constexpr auto kLongestReport = 3s;

// Async-signal-safe, which std::counting_semaphore does not promise to be.
class Semaphore {
 public:
  Semaphore() { sem_init(&semaphore_, 0, 0); }

  void post() { sem_post(&semaphore_); }
  void wait() { TEMP_FAILURE_RETRY(sem_wait(&semaphore_)); }
  void waitFor(std::chrono::nanoseconds time) {
    const std::chrono::nanoseconds end = std::chrono::system_clock::now().time_since_epoch() + time;
    const timespec deadline{end / 1s, (end % 1s).count()};
    TEMP_FAILURE_RETRY(sem_timedwait(&semaphore_, &deadline));
  }

 private:
  sem_t semaphore_;
};

// A spin lock, since each launch takes it twice and std::mutex costs twice as much. It falls back
// to sleeping, because a report holds it for a long time.
class PollingMutex {
 public:
  void lock() {
    constexpr int kTriesBeforeSleeping = 1000;
    for (int tries = 0; isLocked_.exchange(true, std::memory_order_acquire); ++tries)
      if (tries > kTriesBeforeSleeping) std::this_thread::sleep_for(50us);
  }
  void unlock() { isLocked_.store(false, std::memory_order_release); }

 private:
  std::atomic<bool> isLocked_ = false;
};

// A report that cannot be made must not end the program.
template <class Body>
void tryToReport(Body body) try {
  os::withStackRoom(body);
} catch (const std::system_error& error) {
  os::say({"cannot say what the running kernels are doing: ", error.what()});
}

class HangWatcher {
 public:
  // If the thread cannot be started, kernels just run unwatched.
  HangWatcher() {
    os::startQuietThread([this] { watch(); });
  }

  void add(RunningKernel& kernel) {
    const std::lock_guard lock(mutex_);
    kernel.next = std::exchange(first_, &kernel);
    if (kernel.next) kernel.next->previous = &kernel;
    hasNewKernel_ = true;
    if (std::exchange(isAsleep_, false)) wakeUp_.post();
  }

  void remove(RunningKernel& kernel) {
    const std::lock_guard lock(mutex_);
    (kernel.previous ? kernel.previous->next : first_) = kernel.next;
    if (kernel.next) kernel.next->previous = kernel.previous;
    releaseSignalsIfIdle();
  }

  void add(const WaitingCall& call) {
    const std::lock_guard lock(mutex_);
    calls_.push_back(&call);
    if (std::exchange(isAsleep_, false)) wakeUp_.post();
  }

  void remove(const WaitingCall& call) {
    const std::lock_guard lock(mutex_);
    std::erase(calls_, &call);
    releaseSignalsIfIdle();
  }

 private:
  bool isIdle() const { return !first_ && calls_.empty(); }

  void releaseSignalsIfIdle() {
    if (isIdle() && std::exchange(interceptsSignals_, false)) os::releaseEndingSignals();
  }

  static void onEndingSignal() {
    HangWatcher& watch = immortal<HangWatcher>();
    watch.isReportWanted_ = true;
    watch.wakeUp_.post();
    watch.hasReported_.waitFor(kLongestReport);
  }

  void watch() {
    while (true) {
      if (!isReportWanted_) wakeUp_.waitFor(kTick);
      if (!look()) wakeUp_.wait();
    }
  }

  // Returns whether to look again soon. The lock keeps the kernels from ending meanwhile.
  bool look() {
    const std::lock_guard lock(mutex_);
    if (isReportWanted_.exchange(false)) {
      std::vector<const RunningKernel*> kernels;
      for (const RunningKernel* kernel = first_; kernel; kernel = kernel->next)
        kernels.insert(kernels.begin(), kernel);
      for (const WaitingCall* call : calls_) os::say(call->line);
      if (first_) tryToReport([&] { reportRunningKernels(kernels); });
      hasReported_.post();
    }
    if (!isIdle()) {
      interceptsSignals_ = true;
      os::interceptEndingSignals(onEndingSignal);
    }
    for (RunningKernel* kernel = first_; kernel; kernel = kernel->next) {
      if (kernel->isStallReported || !kernel->grid.lookForStall(kLongestStall)) continue;
      kernel->isStallReported = true;
      tryToReport([&] { reportStall(*kernel); });
    }
    isAsleep_ = !std::exchange(hasNewKernel_, false) && isIdle();
    return !isAsleep_;
  }

  PollingMutex mutex_;
  RunningKernel* first_ = nullptr;
  std::vector<const WaitingCall*> calls_;
  bool hasNewKernel_ = false;
  bool isAsleep_ = false;
  bool interceptsSignals_ = false;
  std::atomic<bool> isReportWanted_ = false;
  Semaphore wakeUp_, hasReported_;
};

}  // namespace

void startWatching(RunningKernel& kernel) { immortal<HangWatcher>().add(kernel); }
void stopWatching(RunningKernel& kernel) { immortal<HangWatcher>().remove(kernel); }

WaitingCall::WaitingCall(std::string line) : line(std::move(line)) {
  immortal<HangWatcher>().add(*this);
}
WaitingCall::~WaitingCall() { immortal<HangWatcher>().remove(*this); }

}  // namespace hostwarp::core
