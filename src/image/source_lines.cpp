#include "image/source_lines.h"

#include <algorithm>
#include <cctype>
#include <span>

#include "image/cubin.h"
#include "image/error.h"
#include "image/line_table.h"

namespace hostwarp::image {
namespace {

using Rows = std::span<const LineRow>;

constexpr unsigned kMostCallers = 64;

std::map<uint32_t, Rows> bySymbol(const LineTable& table, const Cubin::Relocations& relocations) {
  std::map<uint32_t, Rows> found;
  for (const auto& [place, rows] : table.functions)
    if (const auto symbol = relocations.find(place); symbol != relocations.end())
      found[symbol->second] = rows;
  return found;
}

std::string placeOf(const LineRow& row) {
  return std::to_string(uint32_t(row.file)) + " " + std::to_string(uint32_t(row.line)) + " 0";
}

// One for each call that the row is inlined in, and then its own.
std::string directivesFor(Rows rows, size_t position) {
  std::string text;
  for (unsigned depth = 0;; ++depth) {
    const LineRow& row = rows[position];
    if (row.caller == 0 || row.caller > position || depth == kMostCallers)
      return ".loc " + placeOf(row) + text;
    position = row.caller - 1;
    text.insert(0, " .loc " + placeOf(row) + ", function_name inlined, inlined_at " +
                       placeOf(rows[position]));
  }
}

// By the line of the PTX.
std::map<uint64_t, std::string> findDirectives(const LineTable& source, const Cubin& cubin) {
  constexpr std::string_view kPtxLines = ".nv_debug_line_sass";
  const LineTable ptx(cubin.section(kPtxLines));
  std::map<uint32_t, Rows> sourceRows = bySymbol(source, cubin.relocationsOf(".debug_line"));
  std::map<uint64_t, std::string> directives;
  for (const auto& [symbol, ptxRows] : bySymbol(ptx, cubin.relocationsOf(kPtxLines))) {
    const Rows rows = sourceRows[symbol];
    size_t reached = 0;
    for (const LineRow& ptxRow : ptxRows) {
      while (reached < rows.size() && rows[reached].address <= ptxRow.address) ++reached;
      if (reached > 0 && !directives.contains(ptxRow.line))
        directives[ptxRow.line] = directivesFor(rows, reached - 1);
    }
  }
  return directives;
}

bool isBetweenStatements(std::string_view ptx, size_t place) {
  const size_t before = ptx.find_last_not_of(" \t\n", place);
  if (before == std::string_view::npos) return false;
  // A brace may also close a vector, which a comma, a bracket or a semicolon then follows.
  const auto next = static_cast<unsigned char>(ptx[place + 1]);
  const bool endsBlock = ptx[before] == '}' && (std::isalpha(next) || next == '@' || next == '{');
  return ptx[before] == ';' || ptx[before] == ':' || endsBlock;
}

}  // namespace

// Each run of lines follows a blank one, and all of its instructions had one place in the source.
void restoreSourceLines(std::string& ptx, const Cubin& cubin) try {
  const LineTable source(cubin.section(".debug_line"));
  if (source.files.empty()) return;
  const std::map<uint64_t, std::string> directives = findDirectives(source, cubin);
  std::string restored;
  uint64_t line = 1;  // That of `copied`.
  size_t copied = 0;
  for (size_t end = 0, blank = 0; (blank = ptx.find("\n\n", end)) != std::string::npos;) {
    const size_t start = ptx.find_first_not_of('\n', blank);
    if (start == std::string::npos) break;
    end = std::min(ptx.find("\n\n", start), ptx.size());
    if (!isBetweenStatements(ptx, start - 1)) continue;
    const auto linesIn = [&](size_t from, size_t to) {
      return std::count(ptx.data() + from, ptx.data() + to, '\n');
    };
    line += linesIn(copied, start - 1);
    restored.append(ptx, copied, start - 1 - copied);
    copied = start - 1;
    const auto found = directives.upper_bound(line);
    const bool isKnown = found != directives.end() && found->first <= line + linesIn(copied, end);
    restored += isKnown ? found->second : ".loc 1 0 0";
  }
  ptx.replace(0, copied, restored);
  // The table has each path as the PTX spelled it, with its escapes.
  for (size_t index = 0; index < source.files.size(); ++index)
    if (source.files[index].find_first_of("\"\n") == std::string::npos)
      ptx += "\n.file " + std::to_string(index + 1) + " \"" + source.files[index] + "\"\n";
} catch (const ImageError&) {  // NOLINT(bugprone-empty-catch): the kernels run without lines too.
}

}  // namespace hostwarp::image
