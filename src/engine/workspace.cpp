#include "engine/workspace.h"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <vector>

#include "abi/block.h"

namespace hostwarp::engine {
namespace {

constexpr size_t kPage = 4096;
constexpr size_t kSharedReach = (size_t{1} << 31) + abi::kSharedSlack;
constexpr size_t kSmallestPrivateBytes = size_t{256} << 10;
constexpr size_t kSpareBytes = size_t{64} << 20;

constexpr size_t roundUp(size_t value, size_t step) { return (value + step - 1) / step * step; }

size_t reservedBytes(const Workspace::Size& capacity) {
  return 2 * kSharedReach + capacity.privateBytes + kPage;
}

// Launches can run in exit handlers, after the main thread's thread-locals were destroyed.
[[gnu::tls_model("initial-exec")]] thread_local bool sparesAreGone = false;

struct SpareWorkspaces {
  std::vector<std::unique_ptr<Workspace>> list;  // The most recently used is last.
  size_t bytes = 0;

  ~SpareWorkspaces() { sparesAreGone = true; }
};
[[gnu::tls_model("initial-exec")]] thread_local SpareWorkspaces spares;

}  // namespace

Workspace::Lease Workspace::acquire(const Size& size) {
  const Size wanted{size.blocks, roundUp(size.sharedBytes, kPage),
                    std::bit_ceil(std::max(size.privateBytes, kSmallestPrivateBytes))};
  if (!sparesAreGone) {
    const auto found = std::find_if(spares.list.rbegin(), spares.list.rend(), [&](auto& spare) {
      const Size& has = spare->capacity_;
      return has.blocks == wanted.blocks && has.sharedBytes == wanted.sharedBytes &&
             has.privateBytes == wanted.privateBytes;
    });
    if (found != spares.list.rend()) {
      Lease lease(found->release());
      spares.list.erase(std::prev(found.base()));
      spares.bytes -= wanted.privateBytes;
      return lease;
    }
  }
  if (auto workspace = map(wanted); workspace || sparesAreGone) return Lease(workspace.release());
  spares.list.clear();  // Under `ulimit -v`, freeing the spares' addresses may make room.
  spares.bytes = 0;
  return Lease(map(wanted).release());
}

void Workspace::Recycle::operator()(Workspace* workspace) const {
  std::unique_ptr<Workspace> owned(workspace);
  if (sparesAreGone) return;
  spares.bytes += workspace->capacity_.privateBytes;
  spares.list.push_back(std::move(owned));
  while (spares.bytes > kSpareBytes) {
    spares.bytes -= spares.list.front()->capacity_.privateBytes;
    spares.list.erase(spares.list.begin());
  }
}

std::unique_ptr<Workspace> Workspace::map(const Size& capacity) {
  void* reservation = mmap(nullptr, reservedBytes(capacity), PROT_NONE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (reservation == MAP_FAILED) return nullptr;
  std::unique_ptr<Workspace> workspace(new Workspace(static_cast<char*>(reservation), capacity));

  const auto open = [](char* start, size_t bytes) {
    return mprotect(start, bytes, PROT_READ | PROT_WRITE) == 0;
  };
  char* const shared = workspace->shared(capacity.sharedBytes);
  for (size_t rank = 0; rank < capacity.blocks; ++rank) {
    if (!open(shared + (rank << abi::kClusterRankShift), capacity.sharedBytes)) return nullptr;
  }
  if (!open(workspace->privateMemory(), capacity.privateBytes)) return nullptr;
  return workspace;
}

Workspace::~Workspace() { munmap(reservation_, reservedBytes(capacity_)); }

char* Workspace::shared(size_t sharedBytes) const {
  return reservation_ + kSharedReach + capacity_.sharedBytes - sharedBytes;
}

bool Workspace::contains(const void* address) const {
  return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(reservation_) <
         reservedBytes(capacity_);
}

bool Workspace::isReachedAsShared(uintptr_t address) const {
  return address - reinterpret_cast<uintptr_t>(reservation_) < 2 * kSharedReach;
}

char* Workspace::privateMemory() const { return reservation_ + 2 * kSharedReach; }

}  // namespace hostwarp::engine
