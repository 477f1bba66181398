// What the machine, or the container, gives this process.
#pragma once

#include <cstdint>

namespace hostwarp::os {

// By affinity and quota. At least 1.
unsigned usableCpus();
// The same for our parent, which may have bound each of its children to a few of its own.
unsigned cpusOfParent();
// Those of them, other than the caller's, on which nothing runs just now.
unsigned idleCpus();

// In bytes. What is available leaves out what any process uses now, but not the cache of files.
uint64_t totalMemory();
uint64_t availableMemory();

// How many ranks a launcher such as mpirun has started on this machine, this one included.
unsigned localRanks();

}  // namespace hostwarp::os
