// The services that only shuffled kernels call, for one cluster.
#pragma once

#include "engine/grid_run.h"
#include "engine/late_copies.h"
#include "engine/shuffled_run.h"
#include "engine/workspace.h"

namespace hostwarp::engine {

// Like a kernel's own code, all of this runs under runGuarded.
class ShuffledServices {
 public:
  ShuffledServices(ShuffledRun& run, const abi::Launch& launch, const Workspace& workspace)
      : run_(run), launch_(launch), workspace_(workspace), view_(run.memory()) {}

  static bool includes(abi::Service service) { return service >= abi::Service::BeforeLoad; }
  // Threads are numbered across the cluster.
  abi::u64 serve(abi::Service service, ServiceArguments arguments, abi::u32 thread);

  // The runtime has written to device memory on the cluster's behalf.
  void noteForeignWrite() { view_.acquire(); }
  void endCluster();
  LateCopies& copies() { return copies_; }

 private:
  std::byte* bytesAt(abi::u64 address, abi::Use use) const;
  abi::u64 access(abi::Service service, ServiceArguments arguments, abi::u32 thread);
  void issueCopy(ServiceArguments arguments, abi::u32 thread);

  ShuffledRun& run_;
  const abi::Launch& launch_;
  const Workspace& workspace_;
  StaleMemory::View view_;
  LateCopies copies_;
  bool hasTriggered_ = false;
};

}  // namespace hostwarp::engine
