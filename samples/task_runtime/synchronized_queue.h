// A queue that any thread may add to or take from.
#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <vector>

template <class Item>
class SynchronizedQueue {
 public:
  void put(Item item) {
    const std::lock_guard lock(mutex_);
    items_.push_back(std::move(item));
    changed_.notify_one();
  }

  // Waits for an item, and takes up to `limit`. Gives none once the queue is closed and empty.
  std::vector<Item> take(size_t limit) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return closed_ || !items_.empty(); });
    std::vector<Item> taken;
    for (; taken.size() < limit && !items_.empty(); items_.pop_front())
      taken.push_back(std::move(items_.front()));
    return taken;
  }

  void close() {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    changed_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Item> items_;
  bool closed_ = false;
};
