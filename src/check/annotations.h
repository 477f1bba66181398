// Findings as GitHub Actions shows them: beside the line, in the pull request.
#pragma once

#include <string>
#include <string_view>

namespace hostwarp::check {

// Takes a result as resultOf() writes it, and gives the runner's command, on one line.
std::string annotationOf(std::string_view result);

}  // namespace hostwarp::check
