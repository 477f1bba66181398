// Decides what two unordered accesses to the same bytes amount to.
#pragma once

#include <functional>

#include "check/findings.h"
#include "check/races.h"

namespace hostwarp::check {

// With what it did as its action.
Party describeParty(Stamp access);
// Tells one place in the program from another, as Findings::report needs.
const void* causeOf(Stamp access);

// Returns whether it was reported.
bool reportConflict(Findings& findings, const Conflict& conflict,
                    const std::function<std::string()>& describeMemory);

}  // namespace hostwarp::check
