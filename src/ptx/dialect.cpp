#include "ptx/dialect.h"

#include "ptx/lexer.h"

namespace hostwarp::ptx {
namespace {

// The PTX version that introduced each target. One that is not listed takes the row before it.
constexpr Since kTargets[] = {{20, 20},  {30, 30},  {32, 40},  {35, 31}, {37, 41}, {50, 40},
                              {52, 41},  {53, 42},  {60, 50},  {70, 51}, {72, 61}, {75, 63},
                              {80, 70},  {86, 71},  {87, 74},  {88, 73}, {89, 78}, {100, 86},
                              {103, 88}, {110, 90}, {120, 87}, {121, 88}};
constexpr uint32_t kFirstWithExactTargets = 80, kFirstWithFamilyTargets = 88;

}  // namespace

void Dialect::require(const Since& since, std::string_view feature, uint32_t line) const {
  if (target.capability < since.target)
    throw PtxError(line, inQuotes(feature) + " needs sm_" + std::to_string(since.target) +
                             " or later, but the target is sm_" + target.text());
  if (version < since.version)
    throw PtxError(line, inQuotes(feature) + " needs .version " + abi::dotted(since.version) +
                             " or later, but this is " + abi::dotted(version));
}

void Dialect::requireKnownTarget(uint32_t line) const {
  using enum abi::Architecture::Reach;
  Since since;
  for (const Since& row : kTargets)
    if (row.target <= target.capability) since = row;
  if (target.reach == Exact) since.include({kNewestKnownTarget, kFirstWithExactTargets});
  if (target.reach == Family) since.include({100, kFirstWithFamilyTargets});
  require(since, "sm_" + target.text(), line);
}

}  // namespace hostwarp::ptx
