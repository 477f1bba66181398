// Poisson numbers, by the methods of cuRAND's host API.
#pragma once

#include "libraries/curand/engine.h"

namespace hostwarp::libraries::curand {

Distribution poissonDistribution(const Formulas& formulas, double mean);

}  // namespace hostwarp::libraries::curand
