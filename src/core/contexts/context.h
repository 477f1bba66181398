// A context owns streams, memory and modules on one device.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <set>
#include <vector>

#include "core/contexts/context_limits.h"
#include "core/contexts/device.h"
#include "core/contexts/device_heap.h"
#include "core/contexts/device_printf.h"
#include "core/contexts/stream_order.h"
#include "core/handles.h"
#include "core/memory/allocation.h"

namespace hostwarp::core {

class Stream;

class Context : public Published<Context, CUcontext>, public std::enable_shared_from_this<Context> {
 public:
  static std::shared_ptr<Context> create(Device& device, unsigned flags);
  static std::shared_ptr<Context> createPrimary(Device& device, unsigned flags);
  // It has streams of its own, and some of the multiprocessors. All else is the primary context's.
  static std::shared_ptr<Context> createGreen(const std::shared_ptr<Context>& primary,
                                              int multiprocessors);

  // Waits for its work, and ends all that belongs to it.
  void destroy();
  // How it knows what that is. Each function is called once, when the work has ended.
  using Ending = void (*)(Context&);
  void callOnDestroy(Ending ending);
  // For a Published type with a context().
  template <class T>
  void withdrawOnDestroy() {
    callOnDestroy([](Context& context) {
      for (const std::shared_ptr<T>& object : T::all())
        if (&object->context() == &context) T::withdraw(object->handle());
    });
  }
  bool isDestroyed() const { return destroyed_; }

  Device& device() const { return device_; }
  uint64_t id() const { return id_; }
  bool isPrimary() const { return handle() == device_.primary().handle(); }
  bool isGreen() const { return primary_ != nullptr; }
  int multiprocessors() const { return multiprocessors_; }
  // The context that holds this one's memory and modules.
  Context& home() { return primary_ ? *primary_ : *this; }

  static void checkFlags(unsigned flags);
  unsigned flags() const { return flags_; }
  void setFlags(unsigned flags);
  const ContextLimits& limits() { return home().limits_; }
  void setLimit(CUlimit which, uint64_t value);
  std::atomic<CUfunc_cache> cachePreference = CU_FUNC_CACHE_PREFER_NONE;

  Status fault() const { return device_.faults().status(); }
  // Fails if it has been destroyed, or its device has faulted.
  void requireUsable() const;

  // Streams.

  StreamOrder& order() { return order_; }
  // Only Stream::legacyOf() uses it.
  struct LegacyStream {
    std::once_flag isMade;
    std::shared_ptr<Stream> stream;
  } legacy;
  template <class Visit>
  void visitWithGreenContexts(Visit visit) {
    visit(*this);
    if (!hasHadGreenContexts_) return;
    for (const std::shared_ptr<Context>& green : greenContexts()) visit(*green);
  }
  // In these three, a primary context's work includes that of its green contexts.
  std::vector<scheduler::Point> pendingWork();
  // Waits for all its work. synchronize() also finishes the wait.
  void drain();
  void synchronize();
  // What each wait ends with: device output appears, pools shrink, and a fault is reported.
  void finishWait();

  // Memory.

  // The kind is Device, Managed or Pinned.
  Address allocate(MemoryKind kind, uint64_t size, unsigned hostFlags = 0);
  void registerHostMemory(Range range, unsigned hostFlags);
  // Waits for the work that may use it, unless it is from a pool. It must not be a graph's.
  void free(const Allocation& allocation);
  Heap& deviceMemory() { return *home().deviceMemory_; }
  void setPeerAccess(Context& peer, bool enabled);

  DevicePrintf& printf() { return home().printf_; }
  DeviceHeap& mallocHeap() { return home().mallocHeap_; }

 private:
  Context(Device& device, CUcontext handle, unsigned flags);
  static std::shared_ptr<Context> open(Context* context);

  std::vector<std::shared_ptr<Context>> greenContexts();
  std::vector<Ending> takeEndings();
  std::shared_ptr<Allocation> describe(MemoryKind kind, Range range, unsigned hostFlags);

  Device& device_;
  const uint64_t id_;
  std::shared_ptr<Context> primary_;
  int multiprocessors_;
  std::atomic<unsigned> flags_;
  std::atomic<bool> destroyed_ = false;
  std::atomic<bool> hasHadGreenContexts_ = false;  // Spares each wait a lock.
  ContextLimits limits_;

  StreamOrder order_;
  const std::shared_ptr<Heap> deviceMemory_;
  const std::shared_ptr<Heap> hostMemory_ = Heap::onHost();
  DevicePrintf printf_{limits_};
  DeviceHeap mallocHeap_{limits_, *deviceMemory_};

  std::mutex mutex_;
  std::vector<Ending> endings_;
  std::vector<std::shared_ptr<Context>> greenContexts_;  // Until they are destroyed.
  std::set<std::shared_ptr<Heap>> peerMemory_;  // Of the contexts that this one has access to.
};

}  // namespace hostwarp::core
