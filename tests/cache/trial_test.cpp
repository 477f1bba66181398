#include "cache/trial.h"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <random>

namespace hostwarp::cache {
namespace {

using Side = Trial::Side;

constexpr int kSeeds = 200;

// Of so many seeded trials. `workOf` gives the microseconds of a block in the champion's code.
int winsOfRival(double slowdown, const std::function<double(int slice)>& workOf) {
  constexpr int kMostSlices = 10'000;
  int wins = 0;
  for (int seed = 0; seed < kSeeds; ++seed) {
    std::mt19937 random(seed);
    std::lognormal_distribution<double> noise(0, 0.15);
    Trial trial;
    for (int slice = 0; slice < kMostSlices && !trial.winner(); ++slice) {
      const Side side = trial.nextSide();
      const int blocks = 4 + static_cast<int>(random() % 5);
      const double nanoseconds = 1000 * blocks * workOf(seed + slice) * noise(random) *
                                 (side == Side::Rival ? slowdown : 1);
      trial.add(side, blocks, std::chrono::nanoseconds(std::lround(nanoseconds)));
    }
    EXPECT_TRUE(trial.winner()) << "seed " << seed;
    wins += trial.winner() == Side::Rival;
  }
  return wins;
}

TEST(Trial, FindsTheFasterCodeAmongUnevenBlocks) {
  const std::function<double(int)> grids[] = {
      [](int) { return 40; },
      [](int slice) { return 10 + slice % 100; },     // A triangle.
      [](int slice) { return slice % 2 ? 20 : 60; },  // Two launches take turns.
  };
  for (const auto& workOf : grids) {
    EXPECT_GE(winsOfRival(0.6, workOf), kSeeds * 0.95);
    EXPECT_LE(winsOfRival(1, workOf), kSeeds * 0.05);
    EXPECT_EQ(winsOfRival(1.3, workOf), 0);
  }
}

TEST(Trial, DropsAHopelessRivalAtOnce) {
  using namespace std::chrono_literals;
  Trial trial;
  for (int slice = 0; slice < 4; ++slice)
    trial.add(trial.nextSide(), 1, trial.nextSide() == Side::Rival ? 1000ms : 100ms);
  EXPECT_EQ(trial.winner(), Side::Champion);
}

}  // namespace
}  // namespace hostwarp::cache
