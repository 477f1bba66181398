#include "cache/trial.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace hostwarp::cache {
namespace {

constexpr double kLeastGain = 0.05;  // Of the champion's time.
constexpr double kStandardErrors = 3;
constexpr uint64_t kFewestPairs = 8;
constexpr double kShortestSeconds = 0.004;
// Once both limits are reached, any difference that is still uncertain is too small to matter.
constexpr uint64_t kEnoughPairs = 200;
constexpr double kEnoughSeconds = 0.05;

}  // namespace

// The Thue-Morse sequence: each pair has both sides, in an aperiodic order that cannot correlate
// with a pattern in the grid or in the program's launches.
Trial::Side Trial::nextSide() const {
  const auto runner = runners_.find(std::this_thread::get_id());
  return runner != runners_.end() && std::popcount(runner->second.slices) % 2 ? Side::Rival
                                                                              : Side::Champion;
}

void Trial::add(Side side, uint64_t blocks, std::chrono::nanoseconds time) {
  Runner& runner = runners_[std::this_thread::get_id()];
  const double seconds = std::chrono::duration<double>(time).count();
  if (runner.slices++ % 2 == 0) {
    runner.blocks = blocks;
    runner.seconds = seconds;
    return;
  }
  const auto common = static_cast<double>(std::min(blocks, runner.blocks));
  double champion = runner.seconds * common / static_cast<double>(runner.blocks);
  double rival = seconds * common / static_cast<double>(blocks);
  if (side == Side::Champion) std::swap(champion, rival);
  ++pairs_;
  championSeconds_ += champion;
  rivalSeconds_ += rival;
  squaredGains_ += std::pow(champion * (1 - kLeastGain) - rival, 2);
}

std::optional<Trial::Side> Trial::winner() const {
  const double seconds = championSeconds_ + rivalSeconds_;
  if (pairs_ < 2 || seconds < kShortestSeconds) return std::nullopt;
  if (rivalSeconds_ > 2 * championSeconds_) return Side::Champion;
  if (pairs_ < kFewestPairs) return std::nullopt;

  const auto pairs = static_cast<double>(pairs_);
  const double gain = championSeconds_ * (1 - kLeastGain) - rivalSeconds_;
  const double variance = (squaredGains_ - gain * gain / pairs) * pairs / (pairs - 1);
  const bool isEnough = pairs_ >= kEnoughPairs && seconds >= kEnoughSeconds;
  const double doubt = std::sqrt(std::max(variance, 0.0)) * (isEnough ? 1 : kStandardErrors);
  if (gain > doubt) return Side::Rival;
  return gain < -doubt || isEnough ? std::optional(Side::Champion) : std::nullopt;
}

}  // namespace hostwarp::cache
