// DWARF's table of lines, in the version 2 that cubins have.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace hostwarp::image {

struct LineRow {
  uint64_t address = 0;  // From the start of its function.
  uint64_t file = 1, line = 1;
  uint64_t caller = 0;  // If it is inlined: 1 more than the position of the call's row.
};

struct LineTable {
  // Reads the first unit. Throws ImageError if that is damaged.
  explicit LineTable(std::string_view section);

  std::vector<std::string> files;  // Rows count them from 1.
  // By the place in the section that a relocation fills with the function's address.
  std::map<uint64_t, std::vector<LineRow>> functions;
};

}  // namespace hostwarp::image
