#include "scheduler/queue.h"

#include <oneapi/tbb/scalable_allocator.h>

#include <future>
#include <utility>

#include "host_threads.h"
#include "workers.h"

namespace hostwarp::scheduler {

void* Task::operator new(size_t size) { return tbb::scalable_allocator<char>().allocate(size); }
void Task::operator delete(void* task) { scalable_free(task); }

struct Scheduler::Threads {
  explicit Threads(const Options& options) : options(options), hostThreads(options.stackBytes) {}

  // Starting oneTBB takes a while, and many programs queue no grid for a long time, or ever.
  Workers& workers() {
    std::call_once(started_, [&] { workers_ = std::make_unique<Workers>(options); });
    return *workers_;
  }

  const Options options;
  HostThreads hostThreads;

 private:
  std::once_flag started_;
  std::unique_ptr<Workers> workers_;
};

Scheduler::Scheduler(const Options& options) : threads_(*new Threads(options)) {}

Scheduler& Scheduler::create(const Options& options) { return *new Scheduler(options); }

// A queue's state. Tasks get the tickets 1, 2, 3... While one is current, exactly one thread at a
// time advances the timeline, and the timeline keeps itself alive.
class Timeline final : public Client, public std::enable_shared_from_this<Timeline> {
 public:
  Timeline(Scheduler& scheduler, int rank)
      : Client(scheduler.threads_.options, rank), threads_(scheduler.threads_) {}

  uint64_t submitted() const { return submitted_.load(std::memory_order_acquire); }
  uint64_t completed() const { return completed_.load(std::memory_order_acquire); }
  Workers& workers() const { return threads_.workers(); }

  // An idle timeline does not start a task that is held until resume() is called.
  uint64_t submit(std::unique_ptr<Task> task, bool isHeld = false) {
    std::unique_lock lock(mutex_);
    const uint64_t ticket = submitted() + 1;
    submitted_.store(ticket, std::memory_order_release);
    if (self_) {
      std::unique_ptr<Task>& end = firstPending_ ? lastPending_->following_ : firstPending_;
      end = std::move(task);
      lastPending_ = end.get();
      return ticket;
    }
    self_ = shared_from_this();
    current_ = std::move(task);
    lock.unlock();
    if (!isHeld) resume();
    return ticket;
  }

  void resume() {
    if (startNext()) workers().post(*this);
  }

  void waitUntil(uint64_t ticket) {
    helpUntil(ticket);
    if (completed() >= ticket) return;
    std::promise<void> promise;
    const std::future<void> reached = promise.get_future();
    if (!notifyAt(ticket, std::move(promise))) return;
    const Workers::Sleeper sleeper(workers());
    reached.wait();
  }

 private:
  using Waiter = std::variant<Timeline*, std::promise<void>>;

  // Timelines that this one releases may release others, so they form a list, not a recursion.
  bool startNext() override {
    std::vector<Timeline*> released;
    const bool hasGrid = advance(released);
    while (!released.empty()) {
      Timeline* timeline = released.back();
      released.pop_back();
      timeline->setObstacle({});
      if (timeline->advance(released)) timeline->workers().post(*timeline);
    }
    return hasGrid;
  }

  // Takes steps until one needs time. Returns whether that is a grid, which is yet to be posted.
  bool advance(std::vector<Timeline*>& released) {
    while (true) {
      const Step step = current_->next();
      if (Grid* const* grid = std::get_if<Grid*>(&step)) {
        if ((*grid)->size() == 0) continue;
        start(**grid, completed() + 1);
        return true;
      }
      if (const Point* point = std::get_if<Point>(&step)) {
        if (point->reached()) continue;
        setObstacle(*point);
        if (point->timeline_->notifyAt(point->ticket_, this)) return false;
        setObstacle({});
      } else if (std::holds_alternative<OnHostThread>(step)) {
        threads_.hostThreads.run([this] { resume(); });
        return false;
      } else if (!completeTask(released)) {
        return false;
      }
    }
  }

  // Returns whether another task has become current. If not, the timeline may be gone.
  bool completeTask(std::vector<Timeline*>& released) {
    current_.reset();  // What it held is free by the time that anyone sees it has ended.
    std::shared_ptr<Timeline> self;
    std::vector<std::promise<void>> sleepers;

    std::unique_lock lock(mutex_);
    const uint64_t ticket = completed() + 1;
    completed_.store(ticket, std::memory_order_release);
    while (!waiters_.empty() && waiters_.begin()->first == ticket) {
      Waiter waiter = std::move(waiters_.extract(waiters_.begin()).mapped());
      if (Timeline** timeline = std::get_if<Timeline*>(&waiter)) {
        released.push_back(*timeline);
      } else {
        sleepers.push_back(std::get<std::promise<void>>(std::move(waiter)));
      }
    }
    if (firstPending_) {
      current_ = std::move(firstPending_);
      firstPending_ = std::move(current_->following_);
    } else {
      self = std::move(self_);
    }
    lock.unlock();

    for (std::promise<void>& sleeper : sleepers) sleeper.set_value();
    return !self;
  }

  // Returns false if the ticket has been reached already.
  bool notifyAt(uint64_t ticket, Waiter waiter) {
    const std::lock_guard lock(mutex_);
    if (completed() >= ticket) return false;
    waiters_.emplace(ticket, std::move(waiter));
    return true;
  }

  void setObstacle(Point point) {
    const std::lock_guard lock(mutex_);
    hasObstacle_.store(point.timeline_ != nullptr, std::memory_order_relaxed);
    std::swap(obstacle_, point);
  }

  // The point in another queue that holds up our `ticket`, or an empty one.
  Point obstacleBefore(uint64_t ticket) {
    if (!hasObstacle_.load(std::memory_order_relaxed)) return {};
    const std::lock_guard lock(mutex_);
    return completed() < ticket ? obstacle_ : Point{};
  }

  // Gives up when blocks park: they may be waiting for work that this thread must not take on.
  void helpUntil(uint64_t ticket) {
    using Help = Workers::Guest::Help;
    Workers::Guest guest(workers());
    if (!guest.isSeated()) return;
    std::vector<Point> obstacles;  // Each holds up the one before.
    Patience patience;
    while (completed() < ticket) {
      while (!obstacles.empty() && obstacles.back().reached()) obstacles.pop_back();
      Timeline& target = obstacles.empty() ? *this : *obstacles.back().timeline_;
      const uint64_t lastTicket = obstacles.empty() ? ticket : obstacles.back().ticket_;
      if (Point obstacle = target.obstacleBefore(lastTicket); !obstacle.reached()) {
        obstacles.push_back(std::move(obstacle));
        continue;
      }
      const Help help = guest.help(target, lastTicket);
      if (help == Help::Helped) patience = {};
      if (help == Help::BlocksParked || !patience.spin()) return;
    }
  }

  Scheduler::Threads& threads_;
  std::unique_ptr<Task> current_;

  alignas(kCacheLine) tbb::spin_mutex mutex_;
  std::atomic<bool> hasObstacle_ = false;
  std::atomic<uint64_t> submitted_ = 0;
  std::atomic<uint64_t> completed_ = 0;
  std::shared_ptr<Timeline> self_;
  std::unique_ptr<Task> firstPending_;
  Task* lastPending_ = nullptr;
  std::multimap<uint64_t, Waiter> waiters_;
  Point obstacle_;
};

bool Point::reached() const { return !timeline_ || timeline_->completed() >= ticket_; }

bool Point::poll() const {
  if (reached()) return true;
  timeline_->workers().fillSeats();
  return false;
}

void Point::wait() const {
  if (!reached()) timeline_->waitUntil(ticket_);
}

namespace {

class WaitTask final : public Task {
 public:
  explicit WaitTask(Point point) : point_(std::move(point)) {}

  Step next() noexcept override {
    if (point_.reached()) return Done{};
    return point_;
  }

 private:
  Point point_;
};

}  // namespace

std::unique_ptr<Task> waitFor(Point point) { return std::make_unique<WaitTask>(std::move(point)); }

Latch::Latch(Scheduler& scheduler) : timeline_(std::make_shared<Timeline>(scheduler, 0)) {
  timeline_->submit(waitFor({}), /*isHeld=*/true);
}

void Latch::open() {
  if (const std::shared_ptr<Timeline> timeline = std::move(timeline_)) timeline->resume();
}

Queue::Queue(Scheduler& scheduler, int rank)
    : timeline_(std::make_shared<Timeline>(scheduler, rank)) {}

Point Queue::submit(std::unique_ptr<Task> task) const {
  return {timeline_, timeline_->submit(std::move(task))};
}

void Queue::submitWait(const Point& point) const {
  if (!holds(point) && !point.reached()) timeline_->submit(waitFor(point));
}

Point Queue::end() const { return {timeline_, timeline_->submitted()}; }

bool Queue::isIdle() const {
  const uint64_t submitted = timeline_->submitted();
  return timeline_->completed() >= submitted;
}

void Queue::limitBacklog(uint64_t limit) const {
  const uint64_t submitted = timeline_->submitted();
  if (submitted > timeline_->completed() + limit) timeline_->waitUntil(submitted - limit / 2);
}

}  // namespace hostwarp::scheduler
