#include "libraries/cusolver/panel_sweep.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>
#include <vector>

namespace hostwarp::libraries::cusolver {
namespace {

constexpr int kLooksBeforeYielding = 1 << 18;

// Workers take any step that is ready, so none waits at the end of a panel. One waits only for a
// step that another has begun, so a single worker can do them all.
class SweepProgress {
 public:
  explicit SweepProgress(const PanelSweep& sweep) : sweep_(sweep), blocks_(sweep.blocks) {
    for (int i = 0; i < sweep.blocks; ++i) stepsLeft_ += stepsOf(i);
  }

  void work() {
    std::unique_lock lock(mutex_);
    while (stepsLeft_ > 0) {
      const int index = choose();
      if (index < 0) {
        const int64_t seen = stepsLeft_;
        lock.unlock();
        // A small step is over sooner than a thread that has yielded gets its core back.
        for (int64_t looks = 0; stepsLeft_ == seen; ++looks)
          if (looks > kLooksBeforeYielding) std::this_thread::yield();
        lock.lock();
        continue;
      }
      ColumnBlock& block = blocks_[index];
      block.isBusy = true;
      lock.unlock();
      step(block.stepsDone, index);
      lock.lock();
      block.isBusy = false;
      if (block.stepsDone++ == index) ++factored_;
      --stepsLeft_;
    }
  }

 private:
  struct ColumnBlock {
    int stepsDone = 0;
    bool isBusy = false;
  };

  int stepsOf(int block) const { return std::min(block + 1, sweep_.panels); }

  bool isReady(int index) const {
    const ColumnBlock& block = blocks_[index];
    return !block.isBusy && block.stepsDone < stepsOf(index) &&
           (block.stepsDone < factored_ || block.stepsDone == index);
  }

  // The next panel holds up everything else. After it comes the block that is furthest behind.
  int choose() const {
    if (factored_ < sweep_.panels && isReady(factored_)) return factored_;
    int best = -1;
    for (int i = factored_; i < sweep_.blocks; ++i)
      if (isReady(i) && (best < 0 || blocks_[i].stepsDone < blocks_[best].stepsDone)) best = i;
    return best;
  }

  void step(int panel, int block) try {
    panel == block ? sweep_.factor(panel) : sweep_.apply(panel, block);
  } catch (...) {
    stepsLeft_ = -1;  // So that the other workers stop.
    throw;
  }

  const PanelSweep& sweep_;
  std::mutex mutex_;
  std::vector<ColumnBlock> blocks_;
  int factored_ = 0;
  std::atomic<int64_t> stepsLeft_ = 0;
};

}  // namespace

void PanelSweep::perform(Run& run) const {
  if (blocks == 1 && panels == 1) return factor(0);
  SweepProgress progress(*this);
  const int helpers = std::clamp<int>(blocks - 1, 1, run.workers());
  run.forEach(helpers, [&](int64_t) { progress.work(); });
}

int panelWidth(int order) {
  if (order <= 96) return 96;
  return order < 384 ? 32 : order < 1024 ? 64 : order < 3072 ? 128 : 192;
}

}  // namespace hostwarp::libraries::cusolver
