// Decides what two unordered accesses to the same bytes amount to.
#pragma once

#include <functional>

#include "check/findings.h"
#include "check/races.h"

namespace hostwarp::check {

// The party that made the access, with "read", "write" and so on as its action.
Party describeParty(Stamp access);
// An identity for the access's place in the program, by which Findings::report folds repeats.
const void* causeOf(Stamp access);

// Returns whether it was reported.
bool reportConflict(Findings& findings, const Conflict& conflict,
                    const std::function<std::string()>& describeMemory);

}  // namespace hostwarp::check
