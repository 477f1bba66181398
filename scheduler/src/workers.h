// Decides which threads run which jobs.
//
// A thread needs one of a fixed number of seats to run blocks. Most programs wait right after they
// launch, and a waiting thread that runs the blocks itself (a guest) saves a sleep and a wake-up.
// So oneTBB's threads leave the last seat free, and take it only when the watcher, a thread that
// polls the board of ready jobs, finds work that no guest has taken.
#pragma once

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/spin_mutex.h>
#include <oneapi/tbb/task_arena.h>

#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "job.h"

namespace hostwarp::scheduler {

// A source of grids, one after another.
class Client {
 public:
  Client(const Scheduler::Options& options, int rank) : job_(options), rank_(rank) {}
  virtual ~Client() = default;

 protected:
  // Called when the grid has ended. Returns whether the next grid has been passed to start(). If
  // not, the client may have been destroyed.
  virtual bool startNext() = 0;

  void start(Grid& grid, uint64_t ticket) {
    job_.start(grid);
    ticket_ = ticket;
  }

 private:
  friend class Shuffler;
  friend class Workers;
  using Board = std::multimap<int, Client*>;

  Job job_;
  const int rank_;
  uint64_t ticket_ = 0;

  // These are guarded by the workers' mutex.
  uint64_t members_ = 0;  // Threads that have joined the job and not yet left.
  Board::iterator listing_;
  Board::node_type spareListing_;  // Saves each launch an allocation.
  std::atomic<bool> listed_ = false;

  // These are used only by the shuffler.
  uint64_t taskNumber_ = 0;
  uint64_t lastStep_ = 0;
};

// Busy-waits, for about as long as it would take to sleep and be woken a few times.
class Patience {
 public:
  // Pauses. Returns false when the time is up.
  bool spin();

 private:
  unsigned spins_ = 0;
  std::chrono::steady_clock::time_point deadline_;
};

class Workers {
 public:
  explicit Workers(const Scheduler::Options& options);

  // Offers a client's grid, which has just been started.
  void post(Client& client);

  // Recruits workers for all listed jobs, keeping no seat free, since the caller will not help.
  void fillSeats();

  // A waiting thread's seat, if one is free.
  class Guest {
   public:
    enum class Help { NothingToDo, Helped, BlocksParked };

    explicit Guest(Workers& workers);
    ~Guest();
    Guest(const Guest&) = delete;

    bool isSeated() const { return seat_.has_value(); }
    // Runs blocks of the client's grids, up to and including that of `lastTicket`.
    Help help(Client& client, uint64_t lastTicket);

   private:
    Workers& workers_;
    std::optional<unsigned> seat_;
  };

  // Marks a waiting thread as asleep, so that no seat is kept free for it.
  class Sleeper {
   public:
    explicit Sleeper(Workers& workers);
    ~Sleeper() { --workers_.sleepers_; }
    Sleeper(const Sleeper&) = delete;

   private:
    Workers& workers_;
  };

 private:
  using Lock = std::unique_lock<tbb::spin_mutex>;

  void work();
  // Returns whether the last job had a single block.
  bool serve(Client* client, unsigned seat);
  Client* awaitClient(Lock& lock);
  bool watchForVacancy(Lock& lock);
  bool continueWithNext(Client& client, uint64_t lastTicket);

  unsigned takeSeat();
  void list(Client& client, int rank);
  void unlist(Client& client);
  void join(Client& client);
  Client* joinFirst();
  bool leave(Client& client);
  void recruitAndUnlock(Lock& lock, uint64_t demand, bool keepSeatFree = true);

  const unsigned seats_;
  tbb::global_control threadLimit_, stackSize_;
  tbb::task_arena arena_;
  std::atomic<unsigned> sleepers_ = 0;

  alignas(kCacheLine) tbb::spin_mutex mutex_;
  Client::Board board_;   // The clients whose jobs have room for more threads.
  unsigned workers_ = 0;  // oneTBB threads with a seat, counted from when they are enqueued.
  std::vector<unsigned> freeSeats_;  // A stack, so a thread tends to get the same seat again.
  unsigned idleWorkers_ = 0;
  unsigned guests_ = 0;
  bool watched_ = false;
  bool postedLately_ = false;  // Since the watcher's last poll.
  bool guestLately_ = false;

  alignas(kCacheLine) std::atomic<bool> anyListed_ = false;
};

}  // namespace hostwarp::scheduler
