// The memory of one running cluster.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

namespace hostwarp::engine {

// Each block's shared memory ends at an inaccessible page, and every 32-bit shared address lies
// inside the workspace's own reservation, so a stray shared access faults and harms nothing.
class Workspace {
 public:
  struct Size {
    size_t blocks;
    size_t sharedBytes;   // Of each block.
    size_t privateBytes;  // Of all blocks: frames and local memory.
  };

  struct Recycle {
    void operator()(Workspace* workspace) const;
  };
  using Lease = std::unique_ptr<Workspace, Recycle>;

  // Reuses one of this thread's spare workspaces if it can. Null if out of memory.
  static Lease acquire(const Size& size);

  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  char* shared(size_t sharedBytes) const;
  char* privateMemory() const;
  bool contains(const void* address) const;
  bool isReachedAsShared(uintptr_t address) const;  // By some 32-bit shared address.
  // Assigns the workspace to `grid`. Returns whether another grid used it last.
  bool passTo(uint64_t grid) { return std::exchange(lastGrid_, grid) != grid; }

 private:
  Workspace(char* reservation, const Size& capacity)
      : reservation_(reservation), capacity_(capacity) {}

  static std::unique_ptr<Workspace> map(const Size& capacity);

  char* reservation_;
  Size capacity_;
  uint64_t lastGrid_ = UINT64_MAX;
};

}  // namespace hostwarp::engine
