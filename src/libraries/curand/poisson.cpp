#include "libraries/curand/poisson.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace hostwarp::libraries::curand {
namespace {

constexpr double kLeastMeanForNormal = 2000;

// Walker's alias method. Each count whose probability is not 0 as a double has an equal bin of the
// unit interval, and gives the end of it to a likelier count. That pairing decides which numbers
// come out, so it must be cuRAND's.
class AliasTable {
 public:
  explicit AliasTable(double mean) {
    std::vector<double> chances;
    for (unsigned count = 0;; ++count) {
      int sign = 0;
      const double chance = std::exp(count * std::log(mean) - mean - lgamma_r(count + 1, &sign));
      if (chance == 0 && count > mean) break;
      if (chance == 0) {
        ++least_;
      } else {
        chances.push_back(chance);
      }
    }
    fillBins(std::move(chances));
  }

  unsigned countAt(double uniform) const {
    const size_t bin = std::min<size_t>(uniform * bins_.size(), bins_.size() - 1);
    return least_ + (uniform < bins_[bin].limit ? bin : bins_[bin].alias);
  }

 private:
  struct Bin {
    double limit = 2;
    unsigned alias = 0;
  };

  // Sweeps upward, again and again, topping up each short bin from the highest count with a
  // surplus.
  void fillBins(std::vector<double> chances) {
    const double width = 1.0 / chances.size();
    bins_.resize(chances.size());
    std::vector<unsigned> donors;
    for (unsigned i = 0; i < chances.size(); ++i)
      if (chances[i] > width) donors.push_back(i);
    for (bool hasChanged = true; std::exchange(hasChanged, false);) {
      for (unsigned i = 0; i < chances.size() && !donors.empty(); ++i) {
        if (chances[i] >= width) continue;
        bins_[i] = {i * width + chances[i], donors.back()};
        chances[donors.back()] -= width - std::exchange(chances[i], width);
        if (chances[donors.back()] < width) donors.pop_back();
        hasChanged = true;
      }
    }
  }

  unsigned least_ = 0;
  std::vector<Bin> bins_;
};

template <class From, class Map>
Distribution mapped(const Formula& formula, const Map& map) {
  return {formula, sizeof(unsigned), [map](const void* from, void* to, int64_t count) {
            const auto* values = static_cast<const From*>(from);
            std::transform(values, values + count, static_cast<unsigned*>(to), map);
          }};
}

}  // namespace

Distribution poissonDistribution(const Formulas& formulas, double mean) {
  if (mean >= kLeastMeanForNormal)
    return mapped<float>(formulas.poissonNormal, [mean, deviation = std::sqrt(mean)](float normal) {
      return unsigned(std::floor(deviation * normal + mean + 0.5));
    });
  return mapped<double>(formulas.poissonUniform,
                        [table = std::make_shared<AliasTable>(mean)](double uniform) {
                          return table->countAt(uniform);
                        });
}

}  // namespace hostwarp::libraries::curand
