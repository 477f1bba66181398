#include "generator/statements.h"

namespace hostwarp::differential {
namespace {

constexpr u32 kDeepestNesting = 3;

struct Choice {
  Statement statement;
  u32 weight;
  bool isAllowed = true;
};

Statement anyStatement(Body& body, const Place& place) {
  const Program& program = body.program;
  const bool nests = place.depth < kDeepestNesting && body.budget > 1;
  const bool warpIsTogether = place.scope != Scope::Thread;
  const Choice choices[] = {
      {assignVariable, 8},
      {storeOutput, place.scope == Scope::Thread ? 10U : 5U},  // These two show a wrong mask.
      {addToCounter, place.scope == Scope::Thread ? 6U : 2U},
      {loadInput, 4},
      {loadRecord, 1},
      {swapWithLocal, 2},
      {branch, 6, nests},
      {countedLoop, 3, nests},
      {boundedLoop, 2, nests},
      {breakOut, 3, place.mayBreak},
      // Threads that exit are no longer waited for, but those that return are.
      {returnEarly, program.has(Feature::Warps) ? 3U : 1U,
       body.isKernel || place.scope == program.callScope},
      {computeUnderGuard, place.depth == 0 ? 24U : 8U, nests && program.has(Feature::Guards)},
      {computeFloats, 12, program.has(Feature::Floats)},
      {computeOpenResult, 8, program.has(Feature::OpenOperands)},
      {readThroughTable, 8, program.has(Feature::Tables)},
      {writeThroughTable, 4, program.has(Feature::Tables)},
      {callFromKernel, 4,
       program.has(Feature::Calls) && body.isKernel && place.scope <= program.callScope},
      {tradeThroughShared, 12, program.has(Feature::Barriers) && warpIsTogether},
      {countThreads, 2, program.has(Feature::Barriers) && place.scope == Scope::Block},
      {cooperateInWarp, 16, program.has(Feature::Warps) && warpIsTogether},
      {nap, 8, program.options.naps},
      {storeFromWarp, 4, program.has(Feature::ConflictingStores) && warpIsTogether},
  };
  std::vector<Statement> tickets;
  for (const Choice& choice : choices)
    if (choice.isAllowed) tickets.insert(tickets.end(), choice.weight, choice.statement);
  return body.random.from(tickets);
}

}  // namespace

void write(Body& body, const Place& place, Statement statement) {
  const u32 number = body.program.statements++;
  if (body.budget > 0) --body.budget;
  const auto part = [&] {
    const std::string comment = "// statement " + std::to_string(number);
    body.code.write({comment, comment});
    statement(body, place);
  };
  body.program.options.omitted.contains(number) ? body.code.discard(part) : part();
}

void writeSome(Body& body, const Place& place, u32 most) {
  u32 left = 1 + body.random.below(most);
  do {
    write(body, place, anyStatement(body, place));
  } while (--left > 0 && body.budget > 0);
}

void absorb(Body& body, const Value& value) {
  const Value word = asWord(body, value), variable = body.variable(Scope::Thread);
  body.code.assign(variable, body.code.compute("mad.lo.u32", {variable, 3, word}));
}

// Each four outputs have their own way of giving every thread a word that no other has.
Pointer outputOf(Body& body, u32 output) {
  const u32 threads = body.program.blocks * body.program.blockSize;
  const u32 group = output / 4 * 4 * threads + kCounters + kWarpWords;
  const u32 stride = std::array{1U, -1U, 4U, 1U}[output / 4];
  const u32 start = stride == 4 ? group + output % 4
                                : group + output % 4 * threads + (stride == 1 ? 0 : threads - 1);
  return elementOf(body.code, body.program.output,
                   body.code.compute("mad.lo.u32", {body.global, stride, start}));
}

Pointer anyOutput(Body& body) {
  return outputOf(body, body.random.below(kOutputsPerThread - kFinalOutputs));
}

}  // namespace hostwarp::differential
