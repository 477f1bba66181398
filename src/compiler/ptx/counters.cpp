#include "compiler/ptx/counters.h"

#include <algorithm>
#include <map>
#include <utility>

namespace hostwarp::compiler::lowering {
namespace {

bool leavesBlock(const ptx::Instruction& instruction) {
  return instruction.isOneOf({"bra", "brx", "ret", "exit", "trap"});
}

// The kernel may end here for all threads, by a fault, or for this one, in a callee.
bool mayNotComplete(const ptx::Instruction& instruction) {
  return instruction.isOneOf({"call", "bar", "barrier"}) ||
         std::ranges::count(instruction.operands, ptx::Operand::Kind::Address,
                            &ptx::Operand::kind) != 0;
}

uint32_t targetsOf(const ptx::Instruction& instruction) {
  if (!instruction.is("brx") || instruction.guard || instruction.operands.size() < 2) return 0;
  const ptx::Statement* named = instruction.operands[1].binding.statement;
  const auto* list = named ? std::get_if<ptx::TargetList>(&named->content) : nullptr;
  return list ? list->targets.size() : 0;
}

}  // namespace

FunctionCounters CounterPlacer::place(const ptx::ParsedFunction& function,
                                      std::span<const ptx::Statement> body) {
  map_.startFunction(function.name);
  FunctionCounters counters;
  coverage::InlineStack stack;
  std::map<ptx::SourcePlace, coverage::InlineStack> latest;  // What an inlined_at refers to.
  const auto placeOf = [&](const ptx::SourcePlace& place, std::string name) {
    return coverage::Place{std::move(name), ptx::pathOfFile(module_, place.file), place.line,
                           place.column};
  };
  std::optional<uint32_t> current;  // The counter of the threads that reach this point.
  bool isReachable = true, isLineNew = false, mayHaveEnded = false;

  for (const ptx::Statement& statement : body) {
    if (const auto* location = std::get_if<ptx::SourceLocation>(&statement.content)) {
      stack.clear();
      if (const std::optional<ptx::SourcePlace>& call = location->inlinedAt)
        stack =
            latest.try_emplace(*call, 1, placeOf(*call, std::string(function.name))).first->second;
      stack.push_back(placeOf(location->place, location->inlinedAt ? names_.of(*location)
                                                                   : std::string(function.name)));
      latest[location->place] = stack;
      isLineNew = true;
    } else if (const auto* label = std::get_if<ptx::Label>(&statement.content)) {
      if (!label->isUsed) continue;
      current.reset();
      isReachable = true;
    } else if (const auto* instruction = std::get_if<ptx::Instruction>(&statement.content)) {
      if (stack.empty() || !isReachable) continue;
      const bool isTwoWay = instruction->guard && leavesBlock(*instruction);
      const uint32_t targets = targetsOf(*instruction);
      if (isTwoWay && mayHaveEnded) current.reset();
      // Code that the compiler adds to a block, such as a jump or a copy, has no .loc of its own.
      if (std::exchange(isLineNew, false) || isTwoWay || targets != 0) {
        if (!current) {
          counters[instruction].arrivals = current = map_.newCounter();
          mayHaveEnded = false;
        }
        map_.addLine(stack, *current);
      }
      if (isTwoWay) {
        const uint32_t passers = map_.addBranch(stack, 2);
        map_.addRest({passers + 1, *current, passers});
        counters[instruction].passers = current = passers;
      } else if (targets != 0) {
        counters[instruction].firstTarget = map_.addBranch(stack, targets);
        counters[instruction].targets = targets;
      }
      mayHaveEnded |= mayNotComplete(*instruction);
      if (instruction->is("call")) current.reset();
      isReachable = instruction->guard || !leavesBlock(*instruction);
    }
  }
  return counters;
}

}  // namespace hostwarp::compiler::lowering
