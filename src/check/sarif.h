// A finding as a result of SARIF 2.1.0.
#pragma once

#include <string>

#include "check/findings.h"

namespace hostwarp::check {

// One line of JSON. Its properties name this process, and the finding's place.
std::string resultOf(const Finding& finding);

}  // namespace hostwarp::check
