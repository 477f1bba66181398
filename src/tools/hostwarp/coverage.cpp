#include "tools/hostwarp/coverage.h"

#include <fmt/core.h>
#include <unistd.h>

#include <fstream>
#include <set>

#include "cache/kernels.h"
#include "coverage/report.h"
#include "os/limits.h"
#include "os/message.h"

namespace hostwarp::tool {
namespace {

constexpr const char* kCure = "compile with -lineinfo or -G";

// "a", or "a and 2 more".
std::string firstAndCount(const std::set<std::string>& names) {
  return names.size() == 1 ? *names.begin()
                           : fmt::format("{} and {} more", *names.begin(), names.size() - 1);
}

}  // namespace

bool CoverageRun::finish() const try {
  coverage::Report report;
  for (const auto& program : folder_.programs())
    report.add(coverage::Map::parse(cache::query(compiler::Request::Task::MapCoverage, *program)));
  std::set<std::string> withoutLines, withoutSource;
  for (const coverage::KernelCounts& kernel : folder_.kernels()) {
    report.add(kernel.map, kernel.counts);
    if (kernel.map.lines.empty()) withoutLines.insert(image::demangled(kernel.name));
  }
  if (!(std::ofstream(path_) << report.lcov() << std::flush))
    throw os::failure("cannot write " + path_);

  for (const std::string& file : report.files())
    if (access(file.c_str(), R_OK) != 0) withoutSource.insert(file);
  if (!withoutLines.empty())
    os::say(fmt::format("the coverage lacks kernel {}, for want of line numbers; {}",
                        firstAndCount(withoutLines), kCure));
  else if (report.files().empty())
    os::say(fmt::format(
        "the coverage is empty: the program has no device code of its own with line numbers; {}",
        kCure));
  if (!withoutSource.empty())
    os::say(fmt::format("the coverage names source that is not here, which genhtml needs: {}",
                        firstAndCount(withoutSource)));
  return true;
} catch (const std::exception& error) {
  os::say({"the coverage is lost: ", error.what()});
  return false;
}

}  // namespace hostwarp::tool
