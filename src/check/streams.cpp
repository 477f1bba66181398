#include "check/streams.h"

#include <atomic>
#include <utility>

namespace hostwarp::check {
namespace {

thread_local Turn* currentTurn = nullptr;

class OrderedTask final : public scheduler::Task {
 public:
  OrderedTask(std::unique_ptr<Task> task, Ordering ordering)
      : task_(std::move(task)), ordering_(std::move(ordering)) {
    turn_.before = ordering_.start;
  }

  scheduler::Step next() noexcept override {
    if (turn_.number == 0) begin();
    Turn* const outer = std::exchange(currentTurn, &turn_);
    scheduler::Step step = task_ ? task_->next() : scheduler::Done{};
    currentTurn = outer;
    if (std::holds_alternative<scheduler::Done>(step)) end();
    return step;
  }

 private:
  void begin() {
    Sequence& sequence = *ordering_.sequence;
    turn_.key = sequence.key;
    turn_.number = ++sequence.length;
    for (const auto& earlier : ordering_.follows) turn_.before.join(earlier->clock());
    if (turn_.before.at(turn_.key) + 1 < turn_.number) turn_.previous = sequence.latest;
    turn_.before.join(sequence.clock());
  }

  void end() {
    const Clock after = turn_.after();
    ordering_.sequence->latest = turn_.latest;
    ordering_.sequence->add(after);
    for (const auto& later : ordering_.feeds) later->add(after);
  }

  const std::unique_ptr<Task> task_;
  const Ordering ordering_;
  Turn turn_;
};

}  // namespace

Clock Progress::clock() const {
  const std::lock_guard lock(mutex_);
  return clock_;
}

void Progress::add(const Clock& clock) {
  const std::lock_guard lock(mutex_);
  clock_.join(clock);
}

Progress& hostProgress() {
  static Progress& progress = *new Progress;
  return progress;
}

Sequence::Sequence() : key(newKeys(1)) {}

Clock Turn::after() const {
  Clock clock = before;
  clock.raise(key, number);
  return clock;
}

Turn* Turn::current() { return currentTurn; }

std::unique_ptr<scheduler::Task> inOrder(std::unique_ptr<scheduler::Task> task, Ordering ordering) {
  return std::make_unique<OrderedTask>(std::move(task), std::move(ordering));
}

uint64_t newKeys(uint64_t count) {
  static constinit std::atomic<uint64_t> next = 1;
  return next.fetch_add(count);
}

}  // namespace hostwarp::check
