// The asynchronous copies of one shuffled cluster, which move their bytes only when a wait covers
// them. A bad address faults then. See the primitives in compiler/device/primitives.h.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "abi/copies.h"
#include "engine/pieces.h"

namespace hostwarp::engine {

class LateCopies {
 public:
  // Threads are numbered across the cluster.
  void issue(uint32_t thread, const Piece& piece, abi::Completion completion, uint32_t mbarrier);
  void commit(uint32_t thread, abi::Completion completion);
  void wait(uint32_t thread, abi::Completion completion, uint64_t latestGroups);
  void attach(uint32_t thread, uint32_t mbarrier);
  void endPhase(uint32_t mbarrier);
  void endAll();

 private:
  // Pieces are counted from the thread's first, including those that have ended.
  struct Groups {
    std::vector<Piece> pending;
    uint64_t ended = 0;
    std::vector<uint64_t> commits;  // issued() at each commit that is not yet waited for.

    uint64_t issued() const { return ended + pending.size(); }
    void endUpTo(uint64_t count);
  };

  struct Phase {
    std::vector<Piece> pieces;
    std::map<Groups*, uint64_t> attached;
  };

  std::map<std::pair<uint32_t, abi::Completion>, Groups> groups_;
  std::map<uint32_t, Phase> phases_;
};

}  // namespace hostwarp::engine
