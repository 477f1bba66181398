#include "engine/sampling.h"

#include <sys/syscall.h>
#include <unistd.h>
#include <unwind.h>

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <span>
#include <thread>

namespace hostwarp::engine {
namespace {

using namespace std::chrono_literals;

// SIGURG is ignored by default, so a late delivery does no harm.
constexpr int kSignal = SIGURG;
constexpr auto kLongestWait = 200ms;
constexpr size_t kMostFrames = 32;

// The published state of a thread that runs blocks.
struct SampledThread {
  std::atomic<pid_t> thread = 0;
  std::atomic<const abi::Block*> block = nullptr;
  SampledThread* next = nullptr;

  // When `isAsked` is set, the signal handler fills in the fields below and clears it.
  std::atomic<bool> isAsked = false;
  const abi::Launch* launch = nullptr;
  abi::Dim3 index;
  std::array<uintptr_t, kMostFrames> frames{};
  size_t frameCount = 0;
};

constinit std::atomic<SampledThread*> firstRunner = nullptr;

// Initial-exec, because other kinds of thread-local access may allocate inside a signal handler.
[[gnu::tls_model("initial-exec")]] thread_local SampledThread* ownRunner = nullptr;

// Runners are never freed, but a dead thread's is reused.
SampledThread& claimRunner() {
  const pid_t self = static_cast<pid_t>(syscall(SYS_gettid));
  for (SampledThread* runner = firstRunner; runner; runner = runner->next) {
    pid_t owner = runner->thread;
    const bool isFree = owner == self || syscall(SYS_tgkill, getpid(), owner, 0) != 0;
    if (isFree && runner->thread.compare_exchange_strong(owner, self)) return *runner;
  }
  auto* runner = new SampledThread{.thread = self, .next = firstRunner};
  while (!firstRunner.compare_exchange_weak(runner->next, runner)) {
  }
  return *runner;
}

_Unwind_Reason_Code addFrame(_Unwind_Context* context, void*) {
  int isInterrupted = 0;
  const uintptr_t address = _Unwind_GetIPInfo(context, &isInterrupted);
  ownRunner->frames[ownRunner->frameCount++] = isInterrupted ? address : address - 1;
  return ownRunner->frameCount < kMostFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
}

void answer(int) {
  if (!ownRunner || !ownRunner->isAsked) return;
  const abi::Block* block = ownRunner->block;
  ownRunner->launch = block ? block->launch : nullptr;
  ownRunner->frameCount = 0;
  if (block) {
    ownRunner->index = block->index;
    _Unwind_Backtrace(addFrame, nullptr);
    if (ownRunner->frameCount < kMostFrames)
      ownRunner->frames[ownRunner->frameCount++] = block->latestSuspension;
  }
  ownRunner->isAsked = false;
}

}  // namespace

RunningBlock::RunningBlock(const abi::Block& block)
    : outer_(ownRunner ? ownRunner->block.load(std::memory_order_relaxed) : nullptr) {
  if (!ownRunner) ownRunner = &claimRunner();
  change(block);
}

RunningBlock::~RunningBlock() { ownRunner->block.store(outer_, std::memory_order_release); }

void RunningBlock::change(const abi::Block& block) {
  ownRunner->block.store(&block, std::memory_order_release);
}

std::vector<Sample> sampleRunningBlocks() {
  struct sigaction ours = {}, programs = {};
  ours.sa_handler = answer;
  ours.sa_flags = SA_RESTART;
  sigaction(kSignal, &ours, &programs);
  std::vector<SampledThread*> asked;
  for (SampledThread* runner = firstRunner; runner; runner = runner->next) {
    if (!runner->block) continue;
    runner->isAsked = true;
    if (syscall(SYS_tgkill, getpid(), runner->thread.load(), kSignal) == 0) asked.push_back(runner);
  }

  std::vector<Sample> samples;
  const auto deadline = std::chrono::steady_clock::now() + kLongestWait;
  for (const SampledThread* runner : asked) {
    while (runner->isAsked && std::chrono::steady_clock::now() < deadline)
      std::this_thread::sleep_for(100us);
    if (runner->isAsked || !runner->launch) continue;
    const std::span frames(runner->frames.data(), runner->frameCount);
    samples.push_back({runner->launch, runner->index, {frames.begin(), frames.end()}});
  }
  sigaction(kSignal, &programs, nullptr);
  return samples;
}

}  // namespace hostwarp::engine
