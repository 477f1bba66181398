#include "scheduler/queue.h"

#include <oneapi/tbb/scalable_allocator.h>

#include <future>
#include <utility>

#include "alarms.h"
#include "delay.h"
#include "host_threads.h"
#include "scheduler/interpreter_lock.h"
#include "shuffler.h"
#include "workers.h"

namespace hostwarp::scheduler {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::microseconds kShortestDelay{50}, kLongestDelay{1000};

}  // namespace

void* Task::operator new(size_t size) { return tbb::scalable_allocator<char>().allocate(size); }
void Task::operator delete(void* task) { scalable_free(task); }

struct Scheduler::Threads {
  explicit Threads(const Options& options) : options(options), hostThreads(options.stackBytes) {
    if (options.shuffleSeed)
      shuffler = std::make_unique<Shuffler>(*options.shuffleSeed, hostThreads);
  }

  // Starting oneTBB takes a while, and many programs queue no grid for a long time, or ever.
  Workers& workers() {
    std::call_once(started_, [&] { workers_ = std::make_unique<Workers>(options); });
    return *workers_;
  }

  void post(Client& client) { shuffler ? shuffler->offerGrid(client) : workers().post(client); }

  void runOnHostThread(std::function<void()> call) {
    shuffler ? shuffler->runOnHostThread(std::move(call)) : hostThreads.run(std::move(call));
  }

  const Options options;
  HostThreads hostThreads;
  Alarms alarms{hostThreads};
  std::unique_ptr<Shuffler> shuffler;
  std::atomic<uint64_t> shuffledTasks = 0;
  std::atomic<uint64_t> lateTasks = 0;  // Late tasks not yet started. At 0, waits skip hurry().

 private:
  std::once_flag started_;
  std::unique_ptr<Workers> workers_;
};

Scheduler::Scheduler(const Options& options) : threads_(*new Threads(options)) {}

Scheduler& Scheduler::create(const Options& options) {
  Options actual = options;
  if (options.shuffleSeed) actual.workers = 1;
  return *new Scheduler(actual);
}

Scheduler::Preparation::Preparation(Scheduler& scheduler) : scheduler_(scheduler) {
  if (Shuffler* shuffler = scheduler_.threads_.shuffler.get()) shuffler->noteActivity(1);
}

Scheduler::Preparation::~Preparation() {
  if (Shuffler* shuffler = scheduler_.threads_.shuffler.get()) shuffler->noteActivity(-1);
}

// A queue's state. Tasks get the tickets 1, 2, 3... While one is current, exactly one thread at a
// time advances the timeline, and the timeline keeps itself alive.
class Timeline final : public Client, public std::enable_shared_from_this<Timeline> {
 public:
  Timeline(Scheduler& scheduler, int rank)
      : Client(scheduler.threads_.options, rank), threads_(scheduler.threads_) {}

  uint64_t submitted() const { return submitted_.load(std::memory_order_acquire); }
  uint64_t completed() const { return completed_.load(std::memory_order_acquire); }
  Workers& workers() const { return threads_.workers(); }

  // With `isHeld`, an idle timeline does not start the task until resume() is called.
  uint64_t submit(std::unique_ptr<Task> task, Start start = Start::AtOnce, bool isHeld = false) {
    if (threads_.shuffler && !isHeld) {
      task->mayBeHeldBack_ = true;
      task->timeline_ = this;
      task->number_ = ++threads_.shuffledTasks;
      threads_.shuffler->noteActivity();
    }
    std::unique_lock lock(mutex_);
    if (start == Start::Late && !threads_.shuffler) {
      task->mayBeHeldBack_ = true;
      task->notBefore_ = Clock::now() + delay_.length();
      ++threads_.lateTasks;
    }
    if (task->mayBeHeldBack_) wasPolled_.store(false, std::memory_order_relaxed);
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
    if (startNext()) threads_.post(*this);
  }

  Task* firstPending() {
    const std::lock_guard lock(mutex_);
    return firstPending_.get();
  }

  bool isDelayed() const { return isDelayed_.load(std::memory_order_relaxed); }

  void hurry(uint64_t ticket) {
    if (threads_.lateTasks == 0) return;
    std::vector<Timeline*> released;
    hurry({shared_from_this(), ticket}, released);
    advanceAll(released);
  }

  // The first poll leaves late work pending, as it would be on a GPU. Later polls start it.
  void poll(uint64_t ticket) {
    const bool isRepeated = wasPolled_.exchange(true, std::memory_order_relaxed);
    if (threads_.shuffler) {
      if (isRepeated) threads_.shuffler->runTowards([=, this] { return firstToGoOn(ticket); });
      return;
    }
    if (isRepeated) hurry(ticket);
    workers().fillSeats();
  }

  void waitUntil(uint64_t ticket) {
    const WithoutInterpreterLock unlocked;
    if (threads_.shuffler)
      return threads_.shuffler->runUntil([=, this] { return firstToGoOn(ticket); });
    hurry(ticket);
    if (completed() >= ticket) return;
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

  // Timelines that this one unblocks may unblock others, so a work list is used to avoid recursion.
  bool startNext() override {
    std::vector<Timeline*> released;
    const bool hasGrid = advance(released);
    advanceAll(released);
    return hasGrid;
  }

  static void advanceAll(std::vector<Timeline*>& released) {
    while (!released.empty()) {
      Timeline* timeline = released.back();
      released.pop_back();
      timeline->setObstacle({});
      if (timeline->advance(released)) timeline->threads_.post(*timeline);
    }
  }

  // Runs steps until one has to wait. Returns true if that step is a grid, which the caller posts.
  bool advance(std::vector<Timeline*>& released) {
    while (true) {
      if (current_->mayBeHeldBack_ && holdBack()) return false;
      const Step step = current_->next();
      if (Grid* const* grid = std::get_if<Grid*>(&step)) {
        if ((*grid)->size() == 0) continue;
        start(**grid, completed() + 1);
        return true;
      }
      if (const Point* point = std::get_if<Point>(&step)) {
        if (point->reached()) continue;
        if (setObstacle(*point)) hurry(*point, released);
        if (point->timeline_->notifyAt(point->ticket_, this)) return false;
        setObstacle({});
      } else if (std::holds_alternative<OnHostThread>(step)) {
        threads_.runOnHostThread([this] { resume(); });
        return false;
      } else if (!completeTask(released)) {
        return false;
      }
    }
  }

  // Returns whether the current task must not start yet. If so, another thread resumes it later.
  bool holdBack() {
    if (threads_.shuffler) {
      current_->mayBeHeldBack_ = false;
      threads_.shuffler->offerTask(*this, current_->number_);
      return true;
    }
    std::unique_lock lock(mutex_);
    const Clock::time_point start = current_->notBefore_;
    if (isHurried() || Clock::now() >= start) {
      current_->mayBeHeldBack_ = false;
      --threads_.lateTasks;
      return false;
    }
    isDelayed_ = true;
    // Most delays are cut short, so a pending alarm is reused rather than set for each task.
    if (std::exchange(hasAlarm_, true)) return true;
    std::shared_ptr<Timeline> self = self_;
    Alarms& alarms = threads_.alarms;
    lock.unlock();
    alarms.set(start, [self = std::move(self)] { self->onAlarm(); });
    return true;
  }

  void onAlarm() {
    std::unique_lock lock(mutex_);
    hasAlarm_ = false;
    if (!isDelayed_.exchange(false)) return;
    if (Clock::now() >= current_->notBefore_) delay_.noteRanOut();
    lock.unlock();
    resume();
  }

  // Needs the mutex.
  bool isHurried() const { return hurriedUntil_ > completed(); }

  // Ends the delays before `point`, and in the queues that its queue now waits for. advance() does
  // the same for waits that are reached later.
  static void hurry(Point point, std::vector<Timeline*>& released) {
    while (!point.reached()) {
      const Point current = std::move(point);
      Timeline& timeline = *current.timeline_;
      const std::lock_guard lock(timeline.mutex_);
      if (timeline.hurriedUntil_ >= current.ticket_) return;
      timeline.hurriedUntil_ = current.ticket_;
      if (!timeline.isHurried()) return;
      if (timeline.isDelayed_.exchange(false)) {
        timeline.delay_.noteCutShort();
        released.push_back(&timeline);
      }
      point = timeline.obstacle_;
    }
  }

  // The queue that must run first for `ticket` to be reached: this one, or one that it waits for.
  // Null if the ticket has been reached.
  const Client* firstToGoOn(uint64_t ticket) {
    if (completed() >= ticket) return nullptr;
    Point point{shared_from_this(), ticket};
    while (true) {
      Point obstacle = point.timeline_->obstacleBefore(point.ticket_);
      if (obstacle.reached()) return point.timeline_.get();
      point = std::move(obstacle);
    }
  }

  // Returns whether another task has become current. If not, *this may have been destroyed.
  bool completeTask(std::vector<Timeline*>& released) {
    current_.reset();  // Frees the task's resources before anyone can see that it has ended.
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

  // Records the point that this queue waits for. Returns whether that wait blocks a hurried task.
  bool setObstacle(Point point) {
    const std::lock_guard lock(mutex_);
    hasObstacle_.store(point.timeline_ != nullptr, std::memory_order_relaxed);
    std::swap(obstacle_, point);
    return isHurried();
  }

  // The point in another queue that holds up our `ticket`, or an empty one.
  Point obstacleBefore(uint64_t ticket) {
    if (!hasObstacle_.load(std::memory_order_relaxed)) return {};
    const std::lock_guard lock(mutex_);
    return completed() < ticket ? obstacle_ : Point{};
  }

  // Runs the blocks that `ticket` waits for, as a guest. Gives up when blocks park, since they may
  // be waiting for unrelated work, which a guest must not run.
  void helpUntil(uint64_t ticket) {
    using Help = Workers::Guest::Help;
    Workers::Guest guest(workers());
    if (!guest.isSeated()) return;
    std::vector<Point> obstacles;  // A chain of waits: each point blocks the one before it.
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

  Delay delay_{kShortestDelay, kLongestDelay};
  uint64_t hurriedUntil_ = 0;
  bool hasAlarm_ = false;
  std::atomic<bool> isDelayed_ = false;
  std::atomic<bool> wasPolled_ = false;  // Reset by submitting a task that may be held back.
};

Task* Task::nextInQueue() const { return timeline_ ? timeline_->firstPending() : nullptr; }

bool Point::reached() const { return !timeline_ || timeline_->completed() >= ticket_; }

bool Point::poll() const {
  if (reached()) return true;
  timeline_->poll(ticket_);
  return reached();
}

void Point::wait() const {
  if (!reached()) timeline_->waitUntil(ticket_);
}

void Point::hurry() const {
  if (!reached()) timeline_->hurry(ticket_);
}

bool Point::isDelayed() const { return timeline_ && timeline_->isDelayed(); }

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
  timeline_->submit(waitFor({}), Start::AtOnce, /*isHeld=*/true);
}

void Latch::open() {
  if (const std::shared_ptr<Timeline> timeline = std::move(timeline_)) timeline->resume();
}

Queue::Queue(Scheduler& scheduler, int rank)
    : timeline_(std::make_shared<Timeline>(scheduler, rank)) {}

Point Queue::submit(std::unique_ptr<Task> task, Start start) const {
  return {timeline_, timeline_->submit(std::move(task), start)};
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
