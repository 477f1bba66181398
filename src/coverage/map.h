// What the counters of some device code stand for. Each counts the threads that pass one point.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace hostwarp::coverage {

struct Place {
  std::string function, file;
  uint32_t line = 0, column = 0;
};

// The calls through which a place was inlined, and then the place itself.
using InlineStack = std::vector<Place>;

struct Map {
  // One copy of a function's code. Each inlined call has its own.
  struct Copy {
    std::string function, file;  // The function is empty if it is not known.
    std::string host;            // The function that it is part of.
  };
  // Every thread that the counter counts runs code of this line.
  struct Line {
    uint32_t copy, line, counter;
  };
  // A branch's outcomes have consecutive counters.
  struct Branch {
    uint32_t copy, line;
    uint32_t number;  // Among the branches of the host function.
    uint32_t firstCounter, ways;
  };

  // A counter that no code adds to, since it is the difference of two that do. So a branch needs
  // only counters of its blocks, which cost much less than looking at each thread's condition.
  struct Rest {
    uint32_t counter, whole, part;
  };

  // Throws std::runtime_error.
  static Map parse(std::string_view text);
  std::string text() const;

  uint32_t counterCount = 0;
  std::vector<Copy> copies;
  std::vector<Line> lines;
  std::vector<Branch> branches;
  std::vector<Rest> rests;
};

// Takes one function after another.
class MapBuilder {
 public:
  void startFunction(std::string_view name);

  uint32_t newCounter() { return map_.counterCount++; }
  void addLine(const InlineStack& stack, uint32_t counter);
  // Returns the counter of its first outcome.
  uint32_t addBranch(const InlineStack& stack, uint32_t ways);
  void addRest(const Map::Rest& rest) { map_.rests.push_back(rest); }

  const Map& map() const { return map_; }

 private:
  uint32_t copyOf(std::span<const Place> stack);

  Map map_;
  std::string host_;
  bool isHostNamed_ = false;
  uint32_t branchCount_ = 0;
  // By the caller's copy, the call's line and column, and the callee's name and file.
  std::map<std::tuple<uint32_t, uint32_t, uint32_t, std::string, std::string>, uint32_t> copies_;
  std::set<std::tuple<uint32_t, uint32_t, uint32_t>> lines_;
};

}  // namespace hostwarp::coverage
