#include "check/clock.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <vector>

namespace hostwarp::check {
namespace {

TEST(Clock, AgreesWithAMap) {
  std::mt19937_64 random(7);  // NOLINT(bugprone-random-generator-seed)
  std::vector<uint64_t> keys{0, 1, ~uint64_t{0}};
  while (keys.size() < 60) keys.push_back(random() >> random() % 64);
  std::vector<Clock> clocks(6);
  std::vector<std::map<uint64_t, uint64_t>> maps(clocks.size());

  for (uint64_t step = 1; step < 3000; ++step) {
    const size_t one = random() % clocks.size(), other = random() % clocks.size();
    if (const uint64_t choice = random() % 16; choice == 0) {
      clocks[one] = {};
      maps[one] = {};
    } else if (choice < 4) {
      clocks[one].join(clocks[other]);
      for (const auto [key, value] : maps[other]) maps[one][key] = std::max(maps[one][key], value);
    } else {
      const uint64_t key = keys[random() % keys.size()], value = random() % step;
      clocks[one].raise(key, value);
      maps[one][key] = std::max(maps[one][key], value);
    }
    for (const size_t which : {one, other}) {
      for (const uint64_t key : keys) ASSERT_EQ(clocks[which].at(key), maps[which][key]) << step;
    }
  }
}

TEST(Clock, JoiningALaterOneSharesIt) {
  Clock earlier;
  for (uint64_t key = 0; key < 100; ++key) earlier.raise(key * 37, 5);
  Clock later = earlier;
  later.raise(37, 6);
  later.raise(38, 1);
  earlier.join(later);
  EXPECT_TRUE(earlier.isSameAs(later));
}

}  // namespace
}  // namespace hostwarp::check
