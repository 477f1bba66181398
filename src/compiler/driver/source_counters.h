// Coverage of the bitcode that hostwarp-cc stored.
#pragma once

#include "coverage/map.h"

namespace llvm {
class Module;
}

namespace hostwarp::compiler {

// Adds each function that has line numbers to the map, and makes it count its threads.
void addSourceCounters(llvm::Module& module, coverage::MapBuilder& map);

}  // namespace hostwarp::compiler
