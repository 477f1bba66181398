#include "coverage/report.h"

#include <algorithm>
#include <filesystem>
#include <sstream>
#include <utility>

#include "os/message.h"

namespace hostwarp::coverage {
namespace {

namespace fs = std::filesystem;

bool isLibraryHeader(const fs::path& path) {
  std::error_code ignored;
  for (fs::path folder = path.parent_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    const bool isOfCompiler =
        folder == "/usr/include" || fs::exists(folder / "__clang_cuda_intrinsics.h", ignored);
    if (isOfCompiler || fs::exists(folder / "cuda_runtime_api.h", ignored)) return true;
  }
  return false;
}

}  // namespace

Report::File* Report::fileAt(const std::string& path) {
  const auto [entry, isNew] = bySpelling_.try_emplace(path);
  if (!isNew) return entry->second;
  const fs::path normal = fs::path(path).lexically_normal();
  return entry->second = path.empty() || isLibraryHeader(normal) ? nullptr : &files_[normal];
}

void Report::add(const Map& map, std::vector<uint64_t> counts) {
  counts.resize(map.counterCount);
  for (const auto& [counter, whole, part] : map.rests)
    counts[counter] = counts[whole] - std::min(counts[part], counts[whole]);
  // A line's code may be in several blocks. As with gcov, it has run as often as the busiest.
  std::vector<std::map<uint32_t, uint64_t>> linesOfCopy(map.copies.size());
  std::vector<Function> entries(map.copies.size());
  for (const auto& [copy, line, counter] : map.lines) {
    uint64_t& count = linesOfCopy[copy][line];
    count = std::max(count, counts[counter]);
    // A function starts with its first line, and is entered by its first block that has run.
    if (entries[copy].line == UINT32_MAX) entries[copy].line = line;
    if (entries[copy].calls == 0) entries[copy].calls = count;
  }
  for (size_t copy = 0; copy < map.copies.size(); ++copy) {
    File* file = linesOfCopy[copy].empty() ? nullptr : fileAt(map.copies[copy].file);
    if (!file) continue;
    for (const auto& [line, count] : linesOfCopy[copy]) file->lines[line] += count;
    if (map.copies[copy].function.empty()) continue;
    Function& function = file->functions[map.copies[copy].function];
    function.line = std::min(function.line, entries[copy].line);
    function.calls += entries[copy].calls;
  }
  for (const auto& [copy, line, number, firstCounter, ways] : map.branches) {
    File* file = fileAt(map.copies[copy].file);
    if (!file) continue;
    std::vector<uint64_t>& taken = file->branches[{line, map.copies[copy].host, number}];
    taken.resize(std::max<size_t>(taken.size(), ways));
    for (uint32_t way = 0; way < ways; ++way) taken[way] += counts[firstCounter + way];
  }
}

std::vector<std::string> Report::files() const {
  std::vector<std::string> paths;
  for (const auto& entry : files_) paths.push_back(entry.first);
  return paths;
}

void Report::write(const File& file, std::ostream& out) {
  size_t hits = 0;
  for (const auto& [name, function] : file.functions)
    out << "FN:" << function.line << ',' << os::printable(name) << '\n';
  for (const auto& [name, function] : file.functions) {
    out << "FNDA:" << function.calls << ',' << os::printable(name) << '\n';
    hits += function.calls != 0;
  }
  out << "FNF:" << file.functions.size() << "\nFNH:" << std::exchange(hits, 0) << '\n';

  size_t ways = 0;
  std::map<uint32_t, uint32_t> branchesOfLine;
  for (const auto& [key, taken] : file.branches) {
    const uint32_t line = std::get<0>(key), block = branchesOfLine[line]++;
    const bool isReached = file.lines.contains(line) && file.lines.at(line) != 0;
    for (size_t way = 0; way < taken.size(); ++way, ++ways) {
      out << "BRDA:" << line << ',' << block << ',' << way << ','
          << (isReached ? std::to_string(taken[way]) : "-") << '\n';
      hits += taken[way] != 0;
    }
  }
  out << "BRF:" << ways << "\nBRH:" << std::exchange(hits, 0) << '\n';

  for (const auto& [line, count] : file.lines) {
    out << "DA:" << line << ',' << count << '\n';
    hits += count != 0;
  }
  out << "LF:" << file.lines.size() << "\nLH:" << hits << '\n';
}

std::string Report::lcov() const {
  std::ostringstream out;
  for (const auto& [path, file] : files_) {
    out << "TN:\nSF:" << os::printable(path) << '\n';
    write(file, out);
    out << "end_of_record\n";
  }
  return out.str();
}

}  // namespace hostwarp::coverage
