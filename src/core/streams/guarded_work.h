// The checker sees the host touch pinned or managed memory only once the work that uses it has run.
// So with a checker, such work gets a moment to end before its call returns.
#pragma once

#include "core/work/operation.h"

namespace hostwarp::core {

bool checkerGuardsMemoryOf(const Operation& operation);
bool checkerGuardsAnyMemory();
void letCheckerSee(const scheduler::Point& end);

}  // namespace hostwarp::core
