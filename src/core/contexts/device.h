// The emulated devices. They share the machine's workers, and split its memory.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <string>

#include "core/contexts/fault_state.h"
#include "core/device_identity.h"
#include "core/memory/budget.h"
#include "core/memory/pool.h"

namespace hostwarp::core {

class Context;
class Device;

// The context that a device's users share. Each activation makes a new Context, but the handle
// stays the same.
class PrimaryContext {
 public:
  explicit PrimaryContext(Device& device) : device_(device) {}

  CUcontext handle() const { return handle_; }
  // Null while it is not active.
  std::shared_ptr<Context> active() const;
  // May have been destroyed. Null if the context has never been active.
  std::shared_ptr<Context> latest() const;

  std::shared_ptr<Context> retain();
  void release();
  void reset();

  // The runtime API holds one reference, from its first use until cudaDeviceReset.
  bool isHeldByRuntime() const { return heldByRuntime_; }
  std::shared_ptr<Context> retainForRuntime();
  void resetForRuntime();

  unsigned flags() const;
  void setFlags(unsigned flags);

 private:
  void activate();
  void deactivate();
  bool isActive() const;

  Device& device_;
  const CUcontext handle_ = reinterpret_cast<CUcontext>(newHandleValue());

  mutable std::mutex mutex_;
  std::shared_ptr<Context> context_;
  unsigned references_ = 0;
  unsigned flags_ = 0;
  std::atomic<bool> heldByRuntime_ = false;
};

// Where stream-ordered allocations of one kind come from.
class PoolChoice {
 public:
  explicit PoolChoice(std::shared_ptr<Pool> defaultPool);

  const std::shared_ptr<Pool>& defaultPool() const { return default_; }
  // Falls back to the default when the chosen pool is destroyed.
  std::shared_ptr<Pool> current() const;
  void choose(const Pool& pool) { chosen_ = pool.handle(); }

 private:
  const std::shared_ptr<Pool> default_;
  std::atomic<CUmemoryPool> chosen_;
};

class Device {
 public:
  static bool exists(int ordinal) { return ordinal >= 0 && ordinal < settings().devices; }
  static Device& get(int ordinal, Status ifUnknown = CUDA_ERROR_INVALID_DEVICE);

  explicit Device(int ordinal);

  int ordinal() const { return ordinal_; }
  static const char* name() { return kDeviceName; }
  CUuuid uuid() const;
  std::string pciBusId() const;
  static uint64_t totalMemory() { return settings().totalMemory / settings().devices; }

  FaultState& faults() { return faults_; }
  Budget& budget() { return budget_; }
  PrimaryContext& primary() { return primary_; }
  PoolChoice& pools() { return pools_; }

 private:
  const int ordinal_;
  FaultState faults_;
  Budget budget_;
  PrimaryContext primary_{*this};
  PoolChoice pools_;
};

}  // namespace hostwarp::core
