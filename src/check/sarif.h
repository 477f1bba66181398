// Findings as SARIF 2.1.0, which code hosts show on pull requests.
#pragma once

#include <span>
#include <string>

#include "check/findings.h"

namespace hostwarp::check {

// Replaces this process's results, and keeps those of others. Throws std::runtime_error.
void updateSarifFile(const std::string& path, std::span<const Finding* const> findings);

}  // namespace hostwarp::check
