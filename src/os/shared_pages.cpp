#include "os/shared_pages.h"

#include <sys/mman.h>
#include <sys/shm.h>

#include "os/limits.h"

namespace hostwarp::os {
namespace {

void* mapShared(uint64_t size) {
  return mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1,
              0);
}

// Given an old size of 0, mremap makes a second mapping of the same pages. Valgrind refuses that,
// so there we use System V segments, of which a whole machine has only a few thousand.
bool canDuplicateMappings() {
  static const bool can = [] {
    void* original = mapShared(1);
    if (original == MAP_FAILED) throw failure("cannot map memory");
    void* copy = mremap(original, 0, 1, MREMAP_MAYMOVE);
    const bool isRefused = copy == MAP_FAILED && errno == EINVAL;
    if (copy != MAP_FAILED) munmap(copy, 1);
    munmap(original, 1);
    return !isRefused;
  }();
  return can;
}

}  // namespace

SharedPages::SharedPages(uint64_t size) : Pages(size) {
  if (canDuplicateMappings()) {
    original_ = mapShared(size);
  } else {
    segment_ = shmget(IPC_PRIVATE, size, SHM_R | SHM_W | SHM_NORESERVE);
    if (segment_ < 0) throw failure("cannot make a shared memory segment");
    original_ = shmat(segment_, nullptr, 0);
    shmctl(segment_, IPC_RMID, nullptr);  // On Linux it can be attached until it is really gone.
  }
  if (original_ == MAP_FAILED) throw failure("cannot map memory");
  madvise(original_, size, MADV_DONTFORK);  // Or a child would keep the pages alive.
}

SharedPages::~SharedPages() { munmap(original_, size()); }

void SharedPages::mapAt(void* address) const {
  const void* mapped = segment_ < 0
                           ? mremap(original_, 0, size(), MREMAP_MAYMOVE | MREMAP_FIXED, address)
                           : shmat(segment_, address, SHM_REMAP);
  if (mapped != address) throw failure("cannot map memory");
}

}  // namespace hostwarp::os
