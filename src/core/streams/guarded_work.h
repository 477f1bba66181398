// The checker can trap the host's accesses to pinned or managed memory only after the work that
// uses it has run. So letCheckerSee() waits briefly for such work before its API call returns.
#pragma once

#include "core/work/operation.h"

namespace hostwarp::core {

bool checkerGuardsMemoryOf(const Operation& operation);
bool checkerGuardsAnyMemory();
void letCheckerSee(const scheduler::Point& end);

}  // namespace hostwarp::core
