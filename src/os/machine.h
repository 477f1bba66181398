// What the machine, or the container, gives this process.
#pragma once

#include <cstdint>

namespace hostwarp::os {

// The CPUs that affinity and cgroup quota allow. At least 1.
unsigned usableCpus();
// The same for our parent, which may have bound each of its children to a few of its own.
unsigned cpusOfParent();
// How many usable CPUs, other than the caller's, are idle just now.
unsigned idleCpus();

// In bytes. Available memory excludes what any process uses now, but includes the file cache.
uint64_t totalMemory();
uint64_t availableMemory();

// How many ranks a launcher such as mpirun has started on this machine, this one included.
unsigned localRanks();

}  // namespace hostwarp::os
