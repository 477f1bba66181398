// The work that one grid or graph queues from the device: its streams, its events and its tail
// launches. The grid's threads may call it concurrently.
#pragma once

#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "core/work/kernel_launch.h"

namespace hostwarp::core {

// A stream as a kernel names it. Each block has a default stream of its own.
struct DeviceStream {
  // Lower handles name the default stream.
  static constexpr uint64_t kTail = 3;
  static constexpr uint64_t kFireAndForget = 4;

  uint64_t handle;
  uint64_t block = 0;
};

class ChildWork {
 public:
  ChildWork(Context& context, const Ancestry& ancestry) : context_(context), ancestry_(ancestry) {}

  uint64_t createStream();
  void destroyStream(uint64_t stream);
  uint64_t createEvent();
  void destroyEvent(uint64_t event);
  void record(uint64_t event, DeviceStream stream);
  void waitFor(uint64_t event, DeviceStream stream);

  void launch(KernelLaunch launch, DeviceStream stream);
  // The ancestry of a task that is about to be submitted to `stream`.
  Ancestry ancestryIn(DeviceStream stream);
  void submit(std::unique_ptr<scheduler::Task> task, DeviceStream stream);

  // The grid's task takes these steps once its blocks have ended.
  scheduler::Step finish();

 private:
  const scheduler::Queue& queueOf(DeviceStream stream);
  scheduler::Point& eventOf(uint64_t event);
  void rememberEnd(scheduler::Point end);

  Context& context_;
  const Ancestry ancestry_;

  std::mutex mutex_;
  std::unordered_map<uint64_t, scheduler::Queue> streams_, blockStreams_;
  std::unordered_map<uint64_t, scheduler::Point> events_;
  std::vector<scheduler::Point> ends_;  // The ends of all pending work except tails.
  size_t pruneAt_ = 0;
  Tails tails_;
};

}  // namespace hostwarp::core
