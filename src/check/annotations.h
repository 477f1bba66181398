// Findings as GitHub Actions shows them: beside the line, in the pull request.
#pragma once

#include <string>
#include <string_view>

namespace hostwarp::check {

// Converts a SARIF result from resultOf() into a one-line `::error` workflow command.
std::string annotationOf(std::string_view result);

}  // namespace hostwarp::check
