#include "engine/shuffled_run.h"

#include <algorithm>
#include <numeric>

#include "engine/cluster.h"

namespace hostwarp::engine {
namespace {

constexpr uint64_t kClustersInSlice = 16;
constexpr unsigned kDeepestPreemption = 3;

template <class Item>
Item takeAt(std::vector<Item>& items, uint64_t index) {
  Item item = std::move(items[index]);
  items.erase(items.begin() + static_cast<ptrdiff_t>(index));
  return item;
}

}  // namespace

// Blocks that poll may rely on earlier blocks being resident, as in a look-back scan. So they are
// admitted in rising order as on the GPU, and only those that are resident together get shuffled.
ShuffledRun::ShuffledRun(GridRun& grid, const Chance& chance)
    : grid_(grid), chance_(chance), size_(grid.clusterCount()) {
  if (grid.code_.yields) {
    mostAdmitted_ = grid.residentClusters();
    return;
  }
  mostAdmitted_ = kDeepestPreemption + 1;
  first_ = chance_.pick(size_);
  stride_ = chance_.pick(size_);
  while (std::gcd(stride_, size_) != 1) ++stride_;
}

ShuffledRun::~ShuffledRun() = default;

bool ShuffledRun::hasEnded() const { return ended_ == size_ || grid_.isStopped(); }

bool ShuffledRun::runSlice() {
  startDependent();
  const uint64_t before = ended_;
  const uint64_t turns = std::max<uint64_t>(kClustersInSlice, due_.size());
  for (uint64_t turn = 0; turn < turns && !hasEnded(); ++turn) runCluster();
  isWaiting_ = ended_ == before && unstarted_.empty();
  if (!hasEnded()) return false;
  due_.clear();
  parked_.clear();
  spare_.clear();
  return true;
}

void ShuffledRun::runEarly() {
  isEarly_ = true;
  while (!runSlice() && !isWaiting_) {
  }
  isEarly_ = false;
}

void ShuffledRun::admit() {
  for (; admitted_ < size_ && admitted_ - ended_ < mostAdmitted_; ++admitted_)
    unstarted_.push_back((first_ + static_cast<unsigned __int128>(admitted_) * stride_) % size_);
}

// Null if all that could run are in the middle of a step.
std::unique_ptr<ClusterRun> ShuffledRun::takeCluster() {
  admit();
  if (!unstarted_.empty()) {
    std::unique_ptr<ClusterRun> cluster =
        spare_.empty() ? std::make_unique<ClusterRun>(grid_) : takeAt(spare_, spare_.size() - 1);
    cluster->start(takeAt(unstarted_, grid_.code_.yields ? chance_.pick(unstarted_.size()) : 0));
    return cluster;
  }
  if (due_.empty()) {
    std::swap(due_, parked_);
    // Lowest first, so a chain of blocks that each wait for the one before ends in one round.
    std::ranges::sort(due_, std::greater(), &ClusterRun::number);
    if (due_.empty()) return nullptr;
  }
  const bool isInOrder = chance_.below(kClustersInSlice) != 0;
  return takeAt(due_, isInOrder ? due_.size() - 1 : chance_.below(due_.size()));
}

bool ShuffledRun::runCluster() {
  std::unique_ptr<ClusterRun> cluster = takeCluster();
  if (!cluster) return false;
  const bool hasEnded = cluster->resume();
  ended_ += hasEnded;
  (hasEnded ? spare_ : parked_).push_back(std::move(cluster));
  return true;
}

// The intervals vary widely: if preemption always came at once, no work would be left to run at the
// later points.
void ShuffledRun::preempt(ClusterRun& cluster) {
  if (depth_ == kDeepestPreemption || grid_.isStopped() || --callsUntilPreemption_ > 0) return;
  const uint64_t longest = uint64_t{1} << chance_.below(4) * 3;
  callsUntilPreemption_ = 1 + chance_.below(longest);
  ++depth_;
  if (chance_.below(2) == 0) {
    if (!cluster.runAnotherWarp()) runCluster();
  } else if (!runCluster()) {
    cluster.runAnotherWarp();
  }
  --depth_;
}

void ShuffledRun::noteTrigger(bool hasEnded) {
  ++triggered_;
  if (!hasEnded) startDependent();
}

void ShuffledRun::startDependent() {
  if (triggered_ == size_ && !isEarly_ && !std::exchange(hasStartedDependent_, true))
    grid_.host_.startDependent();
}

}  // namespace hostwarp::engine
