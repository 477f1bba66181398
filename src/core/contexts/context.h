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
  // A green context has its own streams and some of the multiprocessors. It shares everything else
  // with the primary context.
  static std::shared_ptr<Context> createGreen(const std::shared_ptr<Context>& primary,
                                              int multiprocessors);

  // Waits for the context's work, and destroys all that belongs to the context.
  void destroy();
  // Registers a clean-up function, which destroy() calls once, after the work has ended.
  using Ending = void (*)(Context&);
  void callOnDestroy(Ending ending);
  // Makes destroy() withdraw this context's objects of type T, a Published type with a context().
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
  // Fails if the context has been destroyed, or its device has faulted.
  void requireUsable() const;

  // Streams.

  StreamOrder& order() { return order_; }
  // Only for Stream::legacyOf().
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
  // Waits for all of the context's work. synchronize() also calls finishWait().
  void drain();
  void synchronize();
  // Ends every host wait: flushes device printf, trims the pools, and reports any fault.
  void finishWait();

  // Memory.

  // The kind is Device, Managed or Pinned.
  Address allocate(MemoryKind kind, uint64_t size, unsigned hostFlags = 0);
  void registerHostMemory(Range range, unsigned hostFlags);
  // First waits for pending work, unless the allocation is from a pool. Not for graph memory.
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
  std::atomic<bool> hasHadGreenContexts_ = false;  // Lets each wait skip a lock if false.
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
