// Where the functions of a PTX module count their threads for coverage.
#pragma once

#include <span>
#include <unordered_map>

#include "coverage/map.h"
#include "ptx/debug_info.h"

namespace hostwarp::compiler::lowering {

// What is counted at one instruction.
struct Counters {
  std::optional<uint32_t> arrivals;
  std::optional<uint32_t> passers;  // Of a branch with a guard: the threads that go straight on.
  uint32_t firstTarget = 0, targets = 0;  // Of brx.
};
using FunctionCounters = std::unordered_map<const ptx::Instruction*, Counters>;

class CounterPlacer {
 public:
  CounterPlacer(const ptx::ParsedModule& module, coverage::MapBuilder& map)
      : module_(module), names_(module), map_(map) {}

  // Adds the function to the map. One without line numbers gets no counters.
  FunctionCounters place(const ptx::ParsedFunction& function, std::span<const ptx::Statement> body);

 private:
  const ptx::ParsedModule& module_;
  const ptx::InlinedNames names_;
  coverage::MapBuilder& map_;
};

}  // namespace hostwarp::compiler::lowering
