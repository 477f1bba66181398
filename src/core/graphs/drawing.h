// A graph in Graphviz's DOT language.
#pragma once

#include <string>

#include "core/graphs/graph.h"

namespace hostwarp::core {

// The flags are of CUgraphDebugDot_flags, and say which nodes show their parameters.
std::string draw(const Graph& graph, unsigned flags);

}  // namespace hostwarp::core
