#include "coverage/map.h"

#include <algorithm>
#include <iomanip>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace hostwarp::coverage {

Map Map::parse(std::string_view text) {
  std::istringstream in{std::string(text)};
  Map map;
  in >> map.counterCount;
  const auto require = [&](bool isSound) {
    if (!in || !isSound) throw std::runtime_error("its map of lines is damaged");
  };
  require(true);
  for (char kind = 0; in >> kind;) {
    if (kind == 'C') {
      auto& [function, file, host] = map.copies.emplace_back();
      in >> std::quoted(function) >> std::quoted(file) >> std::quoted(host);
    } else if (kind == 'L') {
      auto& [copy, line, counter] = map.lines.emplace_back();
      in >> copy >> line >> counter;
      require(copy < map.copies.size() && counter < map.counterCount);
    } else if (kind == 'R') {
      auto& [counter, whole, part] = map.rests.emplace_back();
      in >> counter >> whole >> part;
      require(std::max({counter, whole, part}) < map.counterCount);
    } else {
      auto& [copy, line, number, first, ways] = map.branches.emplace_back();
      in >> copy >> line >> number >> first >> ways;
      require(kind == 'B' && copy < map.copies.size() &&
              uint64_t{first} + ways <= map.counterCount);
    }
  }
  return map;
}

std::string Map::text() const {
  std::ostringstream out;
  out << counterCount << '\n';
  for (const auto& [function, file, host] : copies)
    out << "C " << std::quoted(function) << std::quoted(file) << std::quoted(host) << '\n';
  for (const auto& [copy, line, counter] : lines)
    out << "L " << copy << ' ' << line << ' ' << counter << '\n';
  for (const auto& [copy, line, number, first, ways] : branches)
    out << "B " << copy << ' ' << line << ' ' << number << ' ' << first << ' ' << ways << '\n';
  for (const auto& [counter, whole, part] : rests)
    out << "R " << counter << ' ' << whole << ' ' << part << '\n';
  return out.str();
}

void MapBuilder::startFunction(std::string_view name) {
  host_ = name;
  isHostNamed_ = false;
  branchCount_ = 0;
  copies_.clear();
  lines_.clear();
}

uint32_t MapBuilder::copyOf(std::span<const Place> stack) {
  const Place& own = stack.back();
  const std::span callers = stack.first(stack.size() - 1);
  const Place call = callers.empty() ? Place() : callers.back();
  const uint32_t caller = callers.empty() ? UINT32_MAX : copyOf(callers);
  const auto [entry, isNew] = copies_.try_emplace(
      {caller, call.line, call.column, own.function, own.file}, map_.copies.size());
  if (!isNew) return entry->second;
  // nvcc -G gives inlined code as the caller's, even from another file.
  const bool isNamed = !callers.empty() || !std::exchange(isHostNamed_, true);
  map_.copies.push_back({isNamed ? own.function : "", own.file, host_});
  return entry->second;
}

void MapBuilder::addLine(const InlineStack& stack, uint32_t counter) {
  for (std::span rest(stack); !rest.empty(); rest = rest.first(rest.size() - 1)) {
    if (rest.back().line == 0) continue;  // The compiler has merged several.
    const Map::Line line{copyOf(rest), rest.back().line, counter};
    if (!lines_.emplace(line.copy, line.line, counter).second) return;  // So are its callers.
    map_.lines.push_back(line);
  }
}

uint32_t MapBuilder::addBranch(const InlineStack& stack, uint32_t ways) {
  const uint32_t first = map_.counterCount;
  map_.counterCount += ways;
  if (!stack.empty() && stack.back().line != 0)
    map_.branches.push_back({copyOf(stack), stack.back().line, branchCount_++, first, ways});
  return first;
}

}  // namespace hostwarp::coverage
