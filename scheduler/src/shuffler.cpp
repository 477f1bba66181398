#include "shuffler.h"

#include <algorithm>
#include <utility>

namespace hostwarp::scheduler {
namespace {

using namespace std::chrono_literals;

constexpr auto kShortestQuiet = 200us;
constexpr auto kLongestQuiet = 250ms;
constexpr int kQuietsUntilOverdue = 20;  // For a program that keeps queuing and never waits.
constexpr auto kLongestHostCall = 50ms;
constexpr auto kLongestPoll = 1s;
constexpr uint64_t kStepsOfPoll = 64;
// A queue may never become empty, so now and then the least recently run client gets a step.
constexpr uint64_t kStepsBetweenFairOnes = 4096;

}  // namespace

Shuffler::Shuffler(uint64_t seed, HostThreads& threads)
    : policy_(static_cast<Policy>(seed % static_cast<uint64_t>(Policy::Count))),
      threads_(threads),
      random_(seed),
      quiet_(kShortestQuiet, kLongestQuiet) {
  threads.run([this] { serve(); });
}

void Shuffler::offerTask(Client& client, uint64_t number) {
  client.taskNumber_ = number;
  add({&client, /*hasGrid=*/false});
}

void Shuffler::offerGrid(Client& client) { add({&client, /*hasGrid=*/true}); }

void Shuffler::add(const Offer& offer) {
  const Lock lock(mutex_);
  if (offers_.empty()) {
    firstOffer_ = Clock::now();
    hasNews_.notify_one();
  }
  offers_.push_back(offer);
}

void Shuffler::runOnHostThread(std::function<void()> call) {
  const Lock lock(mutex_);
  ++hostCalls_;
  hasNewHostCall_ = true;
  threads_.run([this, call = std::move(call)] {
    call();
    const Lock lock(mutex_);
    --hostCalls_;
    hasNews_.notify_one();
  });
}

void Shuffler::runUntil(Wait wait) {
  Goal goal{std::move(wait), UINT64_MAX};
  Lock lock(mutex_);
  goals_.push_back(&goal);
  hasNews_.notify_one();
  hasEndedGoal_.wait(lock, [&] { return goal.isOver; });
}

void Shuffler::runTowards(Wait wait) {
  Lock lock(mutex_);
  Goal goal{std::move(wait), steps_ + kStepsOfPoll};
  goals_.push_back(&goal);
  hasNews_.notify_one();
  hasEndedGoal_.wait_for(lock, kLongestPoll, [&] { return goal.isOver; });
  goals_.remove(&goal);
}

void Shuffler::noteActivity(int busyChange) {
  const Lock lock(mutex_);
  lastActivity_ = Clock::now();
  busyThreads_ += busyChange;
  if (busyChange < 0) hasNews_.notify_one();
}

void Shuffler::serve() {
  Lock lock(mutex_);
  while (true) {
    if (std::exchange(hasNewHostCall_, false))
      hasNews_.wait_for(lock, kLongestHostCall, [&] { return hostCalls_ == 0; });
    endGoals();
    if (!mayStep(lock)) continue;
    const Offer offer = take();
    lock.unlock();
    step(offer);
    lock.lock();
  }
}

// Wakes the threads whose waits are over. Runs between steps, so that the program's next call
// cannot race with a step.
void Shuffler::endGoals() {
  const size_t ended = goals_.remove_if([&](Goal* goal) {
    const bool isReached = !goal->wait();
    const bool isPoll = goal->lastStep != UINT64_MAX;
    if (isReached && !std::exchange(runsFreely_, false)) quiet_.noteCutShort();
    if (isReached) lastActivity_ = firstOffer_ = Clock::now();
    return goal->isOver = isReached || (isPoll && (steps_ >= goal->lastStep || offers_.empty()));
  });
  if (ended > 0) hasEndedGoal_.notify_all();
}

// Returns whether a step may run now. If not, first sleeps until that may have changed.
bool Shuffler::mayStep(Lock& lock) {
  if (offers_.empty()) runsFreely_ = false;
  if (!offers_.empty() && (runsFreely_ || !goals_.empty())) return true;
  if (!goals_.empty()) {
    hasNews_.wait_for(lock, kLongestHostCall);  // Timed, since opening a latch does not notify.
    return false;
  }
  if (offers_.empty() || busyThreads_ > 0) {
    hasNews_.wait(lock);
    return false;
  }
  const Clock::time_point due = std::min(std::max(lastActivity_, firstOffer_) + quiet_.length(),
                                         firstOffer_ + kQuietsUntilOverdue * kLongestQuiet);
  if (Clock::now() < due) {
    hasNews_.wait_until(lock, due);
    return false;
  }
  quiet_.noteRanOut();
  return runsFreely_ = true;
}

// A grid whose blocks only wait may depend on any other work, so all other offers go first.
Shuffler::Offer Shuffler::take() {
  if (std::ranges::all_of(offers_, &Offer::isWaiting))
    for (Offer& offer : offers_) offer.isWaiting = false;
  // Sort, since the order in which the offers arrived may depend on timing.
  std::ranges::sort(offers_, [](const Offer& one, const Offer& other) {
    return std::pair(one.isWaiting, other.client->taskNumber_) <
           std::pair(other.isWaiting, one.client->taskNumber_);
  });
  const auto chosen = choose(std::ranges::find_if(offers_, &Offer::isWaiting));
  const Offer offer = *chosen;
  offers_.erase(chosen);
  offer.client->lastStep_ = ++steps_;
  return offer;
}

// Picks one of the offers before `end`, which are sorted latest first.
std::vector<Shuffler::Offer>::iterator Shuffler::choose(std::vector<Offer>::iterator end) {
  const auto latest = offers_.begin();
  if (end == latest + 1) return latest;
  if (policy_ == Policy::Alternating || (steps_ + 1) % kStepsBetweenFairOnes == 0)
    return std::ranges::min_element(latest, end, {},
                                    [](const Offer& offer) { return offer.client->lastStep_; });
  if (policy_ == Policy::Random) return latest + static_cast<ptrdiff_t>(random_() % (end - latest));
  if (policy_ == Policy::NeededOnly) {
    for (const Goal* goal : goals_) {
      const auto needed = std::ranges::find(latest, end, goal->wait(), &Offer::client);
      if (needed != end) return needed;
    }
  }
  return latest;
}

void Shuffler::step(const Offer& offer) {
  Client& client = *offer.client;
  if (!offer.hasGrid && !client.startNext()) return;
  const Job::Turn turn = client.job_.takeTurn(0);
  if (turn != Job::Turn::Finished || client.startNext())
    add({&client, /*hasGrid=*/true, /*isWaiting=*/turn == Job::Turn::Idle});
}

}  // namespace hostwarp::scheduler
