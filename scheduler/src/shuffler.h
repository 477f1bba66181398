// Stands in for the workers when the order is to be hostile. One thread does everything, a step at
// a time, and only while somebody waits. So the seed and the program's calls decide the order.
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
  // Gives the client that must go on first if a wait is to end, or null once it has.
  using Wait = std::function<const Client*()>;

  Shuffler(uint64_t seed, HostThreads& threads);

  // The client has a task to start, whose number rises with the time of its submission.
  void offerTask(Client& client, uint64_t number);
  void offerGrid(Client& client);
  // For a call that may block. The next step waits a little for it.
  void runOnHostThread(std::function<void()> call);

  void runUntil(Wait wait);
  // As runUntil, but gives up after some steps.
  void runTowards(Wait wait);

  // The program is still queuing work. While it is busy, no time counts as quiet.
  void noteActivity(int busyChange = 0);

 private:
  using Clock = std::chrono::steady_clock;
  using Lock = std::unique_lock<std::mutex>;

  // Each exposes mistakes that the others hide, so consecutive seeds take turns at them.
  enum class Policy {
    Random,
    LatestFirst,  // Later work overtakes what it forgot to wait for.
    Alternating,  // Queues that share a buffer get in each other's way.
    NeededOnly,   // Work that nobody waits for has not happened.
    Count,
  };

  struct Offer {
    Client* client;
    bool hasGrid;
    bool isWaiting = false;  // Its blocks got nowhere in their last turn.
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
