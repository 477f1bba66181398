// The libraries that a program loads when it starts.
#pragma once

#include <string>
#include <vector>

namespace hostwarp::tool {

struct Dependency {
  std::string name;
  std::string path;  // Empty if it is not found.
};

// In the order of loading, as under `hostwarp run`. None of their code runs.
std::vector<Dependency> dependenciesOf(const std::string& program);

}  // namespace hostwarp::tool
