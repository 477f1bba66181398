#include "tiles/routines.h"

#include <type_traits>

namespace hostwarp::tiles {

using Routine = std::remove_pointer_t<abi::TileRoutine>;

namespace unit128 {
Routine run;
}
namespace unit256 {
Routine run;
}
namespace unit512 {
Routine run;
}

const abi::TileRoutine kRoutines[] = {unit128::run, unit256::run, unit512::run};

}  // namespace hostwarp::tiles
