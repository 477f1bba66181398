#include "libraries/curand/formulas.h"

#include "cpu/vector_units.h"
#include "libraries/curand/device_api.h"

namespace hostwarp::libraries::curand {
namespace {

using namespace __hostwarp;
using Words = const uint32_t*;

template <class Draw>
[[gnu::always_inline, gnu::flatten]] inline auto drawn(Words words) {
  return Draw{}(words);
}

// `Draw` makes a number, or a float2 or double2, from kWords words.
template <int kWords, class Draw>
constexpr Formula formula(Draw) {
  using Result = decltype(Draw{}(nullptr));
  constexpr int kValues = std::is_class_v<Result> ? 2 : 1;
  const auto apply = [](Words words, void* values, int64_t valueCount) {
    cpu::withWideVectors([=] {
      for (int64_t i = 0; i < valueCount / kValues; ++i) {
        const Result result = drawn<Draw>(words + i * kWords);
        if constexpr (kValues == 1) {
          static_cast<Result*>(values)[i] = result;
        } else {
          static_cast<decltype(result.x)*>(values)[2 * i] = result.x;
          static_cast<decltype(result.x)*>(values)[2 * i + 1] = result.y;
        }
      }
    });
  };
  return {apply, kWords / kValues, kValues};
}

unsigned long long joined(Words words) { return uint64_t{words[1]} << 32 | words[0]; }

float halfOf(float2 pair, uint32_t half) { return half ? pair.y : pair.x; }

[[gnu::always_inline]] inline float2 mrgNormals(Words words) {
  return boxMuller(float(mrg::unitOf(words[0])), float(mrg::unitOf(words[1])) * kTwoPi);
}

constexpr Formula kWord = formula<1>([](Words w) { return w[0]; });
constexpr Formula kFloatOfWord = formula<1>([](Words w) { return unitFloat(w[0]); });
constexpr Formula kDoubleOfWord = formula<1>([](Words w) { return unitDouble(w[0]); });
constexpr Formula kDoubleOfTwoWords = formula<2>([](Words w) { return unitDouble(w[0], w[1]); });
constexpr Formula kFloatPair = formula<2>([](Words w) { return boxMuller(w[0], w[1]); });
constexpr Formula kDoublePair = formula<4>(
    [](Words w) { return boxMuller(double2{unitDouble(w[0], w[1]), unitDouble(w[2], w[3])}); });
constexpr Formula kQuantile = formula<1>([](Words w) { return normalQuantile(w[0]); });
constexpr Formula kMrgDouble = formula<1>([](Words w) { return mrg::unitOf(w[0]); });

}  // namespace

constexpr Formulas kXorwowFormulas = {
    .bits32 = kWord,
    .uniformFloat = kFloatOfWord,
    .uniformDouble = kDoubleOfTwoWords,
    .normalFloat = kFloatPair,
    .normalDouble = kDoublePair,
    .poissonUniform = kDoubleOfWord,
    .poissonNormal =
        formula<kWordsOfHalfAPair>([](Words w) { return halfOf(boxMuller(w[0], w[1]), w[2]); }),
};

constexpr Formulas kPhiloxFormulas = {
    .bits32 = kWord,
    .uniformFloat = kFloatOfWord,
    .uniformDouble = kDoubleOfTwoWords,
    .normalFloat = kFloatPair,
    .normalDouble = kDoublePair,
    .poissonUniform = kDoubleOfWord,
    .poissonNormal = kFloatPair,
};

constexpr Formulas kMrg32k3aFormulas = {
    .bits32 = formula<1>([](Words w) { return mrg::bitsOf(w[0]); }),
    .uniformFloat = formula<1>([](Words w) { return float(mrg::unitOf(w[0])); }),
    .uniformDouble = kMrgDouble,
    .normalFloat = formula<2>([](Words w) { return mrgNormals(w); }),
    .normalDouble = formula<2>(
        [](Words w) { return boxMuller(double2{mrg::unitOf(w[0]), mrg::unitOf(w[1])}); }),
    .poissonUniform = kMrgDouble,
    .poissonNormal =
        formula<kWordsOfHalfAPair>([](Words w) { return halfOf(mrgNormals(w), w[2]); }),
};

constexpr Formulas kMtgp32Formulas = {
    .bits32 = kWord,
    .uniformFloat = kFloatOfWord,
    .uniformDouble = kDoubleOfWord,
    .normalFloat = kQuantile,
    .normalDouble = formula<1>([](Words w) { return double{normalQuantile(w[0])}; }),
};

constexpr Formulas kSobol32Formulas = {
    .bits32 = kWord,
    .uniformFloat = kFloatOfWord,
    .uniformDouble = kDoubleOfWord,
    .normalFloat = kQuantile,
    .normalDouble = formula<1>([](Words w) { return normalQuantileDouble(w[0]); }),
};

constexpr Formulas kSobol64Formulas = {
    .bits64 = formula<2>([](Words w) { return joined(w); }),
    .uniformFloat = formula<2>([](Words w) { return unitFloat(joined(w)); }),
    .uniformDouble = formula<2>([](Words w) { return unitDouble(joined(w)); }),
    .normalFloat = formula<2>([](Words w) { return normalQuantile(joined(w)); }),
    .normalDouble = formula<2>([](Words w) { return normalQuantileDouble(joined(w)); }),
};

template <class Real>
void scaleNormals(const Real* from, Real* to, int64_t count, Real mean, Real deviation,
                  bool isLogNormal) {
  cpu::withWideVectors([=] {
    if (isLogNormal) {
      for (int64_t i = 0; i < count; ++i) to[i] = math::exp(math::fma(from[i], deviation, mean));
    } else {
      for (int64_t i = 0; i < count; ++i) to[i] = math::fma(from[i], deviation, mean);
    }
  });
}

template void scaleNormals(const float*, float*, int64_t, float, float, bool);
template void scaleNormals(const double*, double*, int64_t, double, double, bool);

}  // namespace hostwarp::libraries::curand
