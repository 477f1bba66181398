#include "libraries/cusolver/band_order.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace hostwarp::libraries::cusolver {
namespace {

using Graph = std::vector<std::vector<int>>;

// Breadth first, taking the neighbours with the fewest neighbours first.
std::vector<int> walk(const Graph& graph, int start, std::vector<bool>& isSeen) {
  std::vector<int> order{start};
  isSeen[start] = true;
  for (size_t next = 0; next < order.size(); ++next) {
    const size_t known = order.size();
    for (const int neighbour : graph[order[next]]) {
      if (!isSeen[neighbour]) order.push_back(neighbour);
      isSeen[neighbour] = true;
    }
    std::ranges::sort(order.begin() + known, order.end(), {},
                      [&](int node) { return std::pair(graph[node].size(), node); });
  }
  return order;
}

int widthOf(const std::vector<int>& places, const std::vector<std::pair<int, int>>& entries) {
  int width = 0;
  for (const auto& [i, j] : entries) width = std::max(width, std::abs(places[i] - places[j]));
  return width;
}

}  // namespace

BandOrder narrowBand(int n, const std::vector<std::pair<int, int>>& entries) {
  Graph graph(n);
  for (const auto& [i, j] : entries) {
    graph[i].push_back(j);
    graph[j].push_back(i);
  }
  BandOrder given{std::vector<int>(n)}, found = given;
  std::iota(given.places.begin(), given.places.end(), 0);
  std::vector<bool> isScouted(n), isPlaced(n);
  for (int node = 0, place = n; node < n; ++node) {
    if (isPlaced[node]) continue;
    // A first walk finds a node on the rim of this component.
    for (const int reached : walk(graph, walk(graph, node, isScouted).back(), isPlaced))
      found.places[reached] = --place;
  }
  given.width = widthOf(given.places, entries);
  found.width = widthOf(found.places, entries);
  return found.width < given.width ? found : given;
}

}  // namespace hostwarp::libraries::cusolver
