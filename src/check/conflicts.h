// Decides what two unordered accesses to the same bytes amount to.
#pragma once

#include <functional>

#include "check/findings.h"
#include "check/races.h"

namespace hostwarp::check {

// Returns whether it was reported.
bool reportConflict(Findings& findings, const Conflict& conflict,
                    const std::function<std::string()>& describeMemory);

}  // namespace hostwarp::check
