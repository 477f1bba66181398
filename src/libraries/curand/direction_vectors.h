// The direction vectors of Sobol's sequence, from Joe and Kuo's set new-joe-kuo-6.21201
// ("Constructing Sobol sequences with better two-dimensional projections", 2008).
#pragma once

#include <vector>

namespace hostwarp::libraries::curand {

constexpr int kMostDimensions = 20000;

// For each dimension in turn, as many vectors as a Word has bits.
template <class Word>
std::vector<Word> directionVectors(int dimensions);

}  // namespace hostwarp::libraries::curand
