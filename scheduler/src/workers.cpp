#include "workers.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <thread>
#include <utility>

#include "cpu/spin.h"

namespace hostwarp::scheduler {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::microseconds kSpinTime = 150us;
constexpr std::chrono::microseconds kStandBackTime = 10us;
constexpr std::chrono::microseconds kShortestWatch = 200us;
constexpr std::chrono::microseconds kLongestWatch = 3200us;
constexpr std::chrono::microseconds kDoze = 200us;
constexpr unsigned kIdleTurnsBeforeDoze = 256;

// A job with parked blocks is relisted last, since the blocks may be waiting for the other jobs.
constexpr int kLastRank = std::numeric_limits<int>::max();
constexpr uint64_t kAnyTicket = std::numeric_limits<uint64_t>::max();

// Handing a tiny grid to another core takes longer than running it. So after a one-block grid, a
// worker ignores the board briefly. Meanwhile the program can run the next grid itself, or queue a
// whole batch.
void standBack() {
  const auto until = std::chrono::steady_clock::now() + kStandBackTime;
  while (std::chrono::steady_clock::now() < until) cpu::relax();
}

// oneTBB's limit includes a main thread. It is process-wide, so no scheduler may lower it.
size_t threadLimitFor(unsigned seats) {
  using Control = tbb::global_control;
  return std::max<size_t>(seats + 1, Control::active_value(Control::max_allowed_parallelism));
}

}  // namespace

bool Patience::spin() {
  constexpr unsigned kSpinsPerClockRead = 32;
  cpu::relax();
  if (++spins_ % kSpinsPerClockRead != 0) return true;
  const auto now = std::chrono::steady_clock::now();
  if (spins_ == kSpinsPerClockRead) deadline_ = now + kSpinTime;
  return now < deadline_;
}

Workers::Workers(const Scheduler::Options& options)
    : seats_(options.workers),
      threadLimit_(tbb::global_control::max_allowed_parallelism, threadLimitFor(seats_)),
      stackSize_(tbb::global_control::thread_stack_size, options.stackBytes),
      arena_(static_cast<int>(seats_), /*reserved_for_masters=*/0),
      freeSeats_(seats_) {
  std::iota(freeSeats_.begin(), freeSeats_.end(), 0);
}

void Workers::post(Client& client) {
  Lock lock(mutex_);
  list(client, client.rank_);
  recruitAndUnlock(lock, client.job_.mostThreads());
}

void Workers::fillSeats() {
  if (!anyListed_.load(std::memory_order_relaxed)) return;
  Lock lock(mutex_);
  if (board_.empty()) return;
  const Job& first = board_.begin()->second->job_;
  const uint64_t demand = board_.size() - 1 + std::min(first.demand(), first.mostThreads());
  recruitAndUnlock(lock, demand, /*keepSeatFree=*/false);
}

// The seats and the board. All of these need the mutex.

unsigned Workers::takeSeat() {
  const unsigned seat = freeSeats_.back();
  freeSeats_.pop_back();
  return seat;
}

void Workers::list(Client& client, int rank) {
  if (board_.empty()) anyListed_.store(true, std::memory_order_relaxed);
  if (client.spareListing_) {
    client.spareListing_.key() = rank;
    client.listing_ = board_.insert(std::move(client.spareListing_));
  } else {
    client.listing_ = board_.emplace(rank, &client);
  }
  client.listed_.store(true, std::memory_order_relaxed);
  postedLately_ = true;
}

void Workers::unlist(Client& client) {
  if (!client.listed_.load(std::memory_order_relaxed)) return;
  client.listed_.store(false, std::memory_order_relaxed);
  client.spareListing_ = board_.extract(client.listing_);
  if (board_.empty()) anyListed_.store(false, std::memory_order_relaxed);
}

void Workers::join(Client& client) {
  if (++client.members_ >= client.job_.mostThreads()) unlist(client);
}

Client* Workers::joinFirst() {
  if (board_.empty()) return nullptr;
  Client* client = board_.begin()->second;
  join(*client);
  return client;
}

// Returns whether the job has ended, which is true for exactly one of its members.
bool Workers::leave(Client& client) {
  --client.members_;
  unlist(client);
  if (client.job_.demand() == 0) return client.members_ == 0;
  list(client, kLastRank);
  return false;
}

void Workers::recruitAndUnlock(Lock& lock, uint64_t demand, bool keepSeatFree) {
  const unsigned keptFree = keepSeatFree && sleepers_ == 0 ? 1 : 0;
  const unsigned vacant = seats_ - std::min(seats_, workers_ + std::max(guests_, keptFree));
  // The jobs that were listed earlier may each take an idle worker, so count them too.
  const uint64_t wanted = demand + std::max<size_t>(board_.size(), 1) - 1;
  const uint64_t unmet = wanted - std::min<uint64_t>(wanted, idleWorkers_);
  const auto recruits = static_cast<unsigned>(std::min<uint64_t>(vacant, unmet));
  workers_ += recruits;
  idleWorkers_ += recruits;
  const bool needsWatcher = !watched_ && unmet > recruits && workers_ + guests_ < seats_;
  watched_ |= needsWatcher;
  lock.unlock();

  for (unsigned i = 0; i < recruits; ++i) arena_.enqueue([this] { work(); });
  if (!needsWatcher) return;
  arena_.enqueue([this] {
    Lock lock(mutex_);
    const bool seated = watchForVacancy(lock);
    lock.unlock();
    if (seated) work();
  });
}

// oneTBB's threads.

// A worker's main loop. The thread is already counted in workers_ and idleWorkers_.
void Workers::work() {
  Lock lock(mutex_);
  unsigned seat = takeSeat();
  while (true) {
    Client* client = awaitClient(lock);
    --idleWorkers_;
    if (client) {
      lock.unlock();
      if (serve(client, seat) && !anyListed_.load(std::memory_order_relaxed)) standBack();
      lock.lock();
      ++idleWorkers_;
      continue;
    }
    freeSeats_.push_back(seat);
    const bool hadLastSeat = workers_-- == seats_;
    if (!hadLastSeat || std::exchange(watched_, true) || !watchForVacancy(lock)) return;
    seat = takeSeat();
  }
}

Client* Workers::awaitClient(Lock& lock) {
  Patience patience;
  while (board_.empty()) {
    // If every seat holds an idle worker, stop spinning: a program thread is about to need a core.
    if (idleWorkers_ == seats_) return nullptr;
    lock.unlock();
    bool patient = true;
    while (patient && !anyListed_.load(std::memory_order_relaxed)) patient = patience.spin();
    lock.lock();
    if (!patient) break;
  }
  return joinFirst();
}

// Takes turns at jobs until the board is empty. The caller has already joined `client`.
bool Workers::serve(Client* client, unsigned seat) {
  unsigned idleTurns = 0;
  bool isSingle = false;
  while (client) {
    isSingle = client->job_.size() == 1;
    idleTurns = client->job_.takeTurn(seat) == Job::Turn::Idle ? idleTurns + 1 : 0;
    if (idleTurns > kIdleTurnsBeforeDoze) std::this_thread::sleep_for(kDoze);

    Lock lock(mutex_);
    if (leave(*client)) {
      lock.unlock();
      if (!continueWithNext(*client, kAnyTicket)) break;
    } else if (client = joinFirst(); !board_.empty() && idleTurns == 0) {
      recruitAndUnlock(lock, 1);
    }
  }
  return isSingle;
}

// Called by the thread that ended a job. Returns whether it has joined the client's next job.
bool Workers::continueWithNext(Client& client, uint64_t lastTicket) {
  if (!client.startNext()) return false;
  if (client.ticket_ > lastTicket || anyListed_.load(std::memory_order_relaxed)) {
    post(client);
    return false;
  }
  client.members_ = 1;  // No other thread can see the job yet.
  if (const uint64_t threads = client.job_.mostThreads(); threads > 1) {
    Lock lock(mutex_);
    list(client, client.rank_);
    recruitAndUnlock(lock, threads - 1);
  }
  return true;
}

// The watcher's loop: polls the board between naps. Returns true, counted as a worker, if work is
// unattended and a seat is free. Returns false if workers hold all seats, or the program is quiet.
bool Workers::watchForVacancy(Lock& lock) {
  auto interval = kShortestWatch;
  while (true) {
    postedLately_ = guestLately_ = false;
    lock.unlock();
    std::this_thread::sleep_for(interval);
    lock.lock();
    if (guestLately_ || guests_ > 0) interval = std::min(2 * interval, kLongestWatch);

    const bool hasSeat = workers_ + guests_ < seats_;
    // An active guest will probably run the job that was just posted, but not older ones.
    const bool neglected = board_.size() > (guestLately_ && postedLately_ ? 1 : 0);
    if (hasSeat && neglected) {
      watched_ = false;
      ++workers_;
      ++idleWorkers_;
      return true;
    }
    if (workers_ == seats_ || (board_.empty() && !postedLately_ && guests_ == 0)) {
      watched_ = false;
      return false;
    }
  }
}

// The program's threads.

Workers::Guest::Guest(Workers& workers) : workers_(workers) {
  const Lock lock(workers.mutex_);
  if (workers.workers_ + workers.guests_ == workers.seats_) return;
  seat_ = workers.takeSeat();
  ++workers.guests_;
  workers.guestLately_ = true;
}

Workers::Guest::~Guest() {
  if (!seat_) return;
  Lock lock(workers_.mutex_);
  --workers_.guests_;
  workers_.freeSeats_.push_back(*seat_);
  // A guest runs only what it waits for, so the jobs that are still listed need a worker.
  if (!workers_.board_.empty()) workers_.recruitAndUnlock(lock, 1, /*keepSeatFree=*/false);
}

Workers::Guest::Help Workers::Guest::help(Client& client, uint64_t lastTicket) {
  if (!client.listed_.load(std::memory_order_relaxed)) return Help::NothingToDo;
  Lock lock(workers_.mutex_);
  if (!client.listed_ || client.ticket_ > lastTicket) return Help::NothingToDo;
  workers_.join(client);
  lock.unlock();

  do {
    const Job::Turn turn = client.job_.takeTurn(*seat_);
    lock.lock();
    const bool ended = workers_.leave(client);
    lock.unlock();
    if (!ended) return turn == Job::Turn::Finished ? Help::Helped : Help::BlocksParked;
  } while (workers_.continueWithNext(client, lastTicket));
  return Help::Helped;
}

Workers::Sleeper::Sleeper(Workers& workers) : workers_(workers) {
  ++workers.sleepers_;
  workers.fillSeats();
}

}  // namespace hostwarp::scheduler
