// What a program has said about the pages of a managed allocation. It changes nothing here, where
// all memory is equally near, but can be read back.
#pragma once

#include <cuda.h>

#include <bitset>
#include <functional>
#include <map>
#include <mutex>

#include "core/memory/range.h"
#include "core/settings.h"

namespace hostwarp::core {

struct PageAdvice {
  bool readMostly = false;
  CUmemLocation preferred{};
  CUmemLocation lastPrefetch{};
  std::bitset<kMaxDevices> accessedBy;
  bool accessedByHost = false;
};

class ManagedAdvice {
 public:
  // Applies to every page that the range touches.
  void change(Range range, const std::function<void(PageAdvice&)>& edit);
  // What holds for all of those pages.
  PageAdvice common(Range range) const;

 private:
  using Runs = std::map<Address, PageAdvice>;  // Each run extends to the next key.

  Runs::iterator splitAt(Address address);

  mutable std::mutex mutex_;
  Runs runs_ = {{0, {}}};
};

}  // namespace hostwarp::core
