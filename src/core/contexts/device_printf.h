// printf in kernels. As on the GPU, the text appears when the host next waits for the device.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <string>

#include "core/contexts/context_limits.h"
#include "core/memory/range.h"

namespace hostwarp::core {

// Translates a device address to a host pointer. Reading through it may fault, ending the kernel.
using DeviceReader = std::function<const char*(Address)>;

class DevicePrintf {
 public:
  explicit DevicePrintf(const ContextLimits& limits) : limits_(limits) {}

  // Returns the number of arguments that the format takes, or -1 if it is null.
  int print(Address format, Address arguments, const DeviceReader& read);
  void flush();
  // For use after a signal, which may have interrupted a thread that holds stdout's lock.
  void flushWithoutWaiting();
  bool isInUse() const { return isInUse_; }

 private:
  void writeOut();

  const ContextLimits& limits_;
  std::atomic<bool> isInUse_ = false;
  std::atomic<bool> hasText_ = false;
  std::mutex mutex_;
  std::string text_;
};

}  // namespace hostwarp::core
