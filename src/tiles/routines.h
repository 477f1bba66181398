// The entry points of the routines that do matrix instructions.
#pragma once

#include "abi/tiles.h"

namespace hostwarp::tiles {

// For each vector unit, from the narrowest. All give the same bits.
extern const abi::TileRoutine kRoutines[abi::kVectorUnits];

}  // namespace hostwarp::tiles
