// The coverage of a whole run, in the format of lcov.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "coverage/map.h"

namespace hostwarp::coverage {

class Report {
 public:
  // Without counts, none of the code has run. The headers of CUDA and of the system are left out.
  void add(const Map& map, std::vector<uint64_t> counts = {});

  std::vector<std::string> files() const;
  std::string lcov() const;

 private:
  struct Function {
    uint32_t line = UINT32_MAX;
    uint64_t calls = 0;
  };
  struct File {
    std::map<std::string, Function> functions;
    std::map<uint32_t, uint64_t> lines;
    // The count of each branch outcome, by line, host function and number there.
    std::map<std::tuple<uint32_t, std::string, uint32_t>, std::vector<uint64_t>> branches;
  };

  // Null for a file that the report leaves out.
  File* fileAt(const std::string& path);
  static void write(const File& file, std::ostream& out);

  std::map<std::string, File> files_;
  std::map<std::string, File*> bySpelling_;
};

}  // namespace hostwarp::coverage
