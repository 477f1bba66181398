// How each generator's 32-bit words become numbers.
#pragma once

#include <cstdint>

namespace hostwarp::libraries::curand {

struct Formula {
  void (*apply)(const uint32_t* words, void* values, int64_t valueCount) = nullptr;
  int wordsPerValue = 1;
  int valuesAtOnce = 1;  // Box and Muller's transform makes pairs.
};

struct Formulas {
  Formula bits32, bits64;
  Formula uniformFloat, uniformDouble;
  Formula normalFloat, normalDouble;
  // What Poisson numbers are made from: a uniform double, or for a large mean a normal float.
  Formula poissonUniform, poissonNormal;
};

extern const Formulas kXorwowFormulas, kPhiloxFormulas, kMrg32k3aFormulas, kMtgp32Formulas,
    kSobol32Formulas, kSobol64Formulas;

// XORWOW and MRG32k3a make single normal numbers by keeping the second of a pair for the next turn.
// Such a formula is given the pair's two words, and then which of its numbers is wanted.
constexpr int kWordsOfHalfAPair = 3;

// to = mean + deviation * from, or the exponential of that.
template <class Real>
void scaleNormals(const Real* from, Real* to, int64_t count, Real mean, Real deviation,
                  bool isLogNormal);

}  // namespace hostwarp::libraries::curand
