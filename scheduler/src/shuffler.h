// Replaces the workers under --shuffle. One thread runs everything, a step at a time, and only
// while the program waits or is quiet. So the seed and the program's calls decide the order.
#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <random>
#include <vector>

#include "delay.h"
#include "host_threads.h"
#include "workers.h"

namespace hostwarp::scheduler {

class Shuffler {
 public:
  // Returns the client that must run first for the wait to end, or null once the wait is over.
  using Wait = std::function<const Client*()>;

  Shuffler(uint64_t seed, HostThreads& threads);

  // The client has a task to start. Tasks are numbered in order of submission.
  void offerTask(Client& client, uint64_t number);
  void offerGrid(Client& client);
  // For a call that may block. The next step waits up to kLongestHostCall for the call to return.
  void runOnHostThread(std::function<void()> call);

  void runUntil(Wait wait);
  // As runUntil, but gives up after some steps.
  void runTowards(Wait wait);

  // Restarts the quiet timer. The timer is also stopped while the `busyChange`s sum to more than 0.
  void noteActivity(int busyChange = 0);

 private:
  using Clock = std::chrono::steady_clock;
  using Lock = std::unique_lock<std::mutex>;

  // Each policy exposes bugs that the others hide, so consecutive seeds cycle through them.
  enum class Policy {
    Random,
    LatestFirst,  // Later work overtakes what it forgot to wait for.
    Alternating,  // Interleaves queues, to expose those that share a buffer.
    NeededOnly,   // Work that nobody waits for stays pending.
    Count,
  };

  struct Offer {
    Client* client;
    bool hasGrid;
    bool isWaiting = false;  // The grid's blocks made no progress in their last turn.
  };

  struct Goal {
    Wait wait;
    uint64_t lastStep;
    bool isOver = false;
  };

  void add(const Offer& offer);
  void serve();
  void endGoals();
  bool mayStep(Lock& lock);
  Offer take();
  std::vector<Offer>::iterator choose(std::vector<Offer>::iterator end);
  void step(const Offer& offer);

  const Policy policy_;
  HostThreads& threads_;

  std::mutex mutex_;
  std::condition_variable hasNews_, hasEndedGoal_;
  std::mt19937_64 random_;
  std::vector<Offer> offers_;
  std::list<Goal*> goals_;
  uint64_t steps_ = 0;
  unsigned hostCalls_ = 0;
  bool hasNewHostCall_ = false;

  // Work also runs when the program has gone quiet, since it may be polling memory.
  Delay quiet_;
  Clock::time_point lastActivity_, firstOffer_;
  int busyThreads_ = 0;
  bool runsFreely_ = false;
};

}  // namespace hostwarp::scheduler
