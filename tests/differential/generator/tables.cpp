// Statements that go through arrays of pointers.
#include <algorithm>

#include "code/pointer_tables.h"
#include "generator/statements.h"

namespace hostwarp::differential {
namespace {

constexpr u32 kReach = 4;  // The words that may be read from where an entry points.

// A word that no other thread uses.
Target ownWordIn(Body& body, const Place& place, Space space) {
  const Program& program = body.program;
  if (space == Space::Shared) return {program.ownShared, body.index};
  if (space == Space::Global) {
    const u32 threads = program.blocks * program.blockSize;  // As in the first four outputs.
    const u32 start = kCounters + kWarpWords + body.random.below(4) * threads;
    return {program.output, body.code.compute("add.u32", {body.global, start})};
  }
  return {body.random.from(body.locals),
          body.random.oneIn(2) ? body.random.below(kLocalWords)
                               : indexBelow(body, place, Scope::Thread, kLocalWords, 0)};
}

Space writableSpace(Body& body) {
  return body.random.among({Space::Shared, Space::Local, Space::Global});
}

Pointer pickFromLocal(Body& body, const std::vector<Target>& targets, const Value& pick) {
  const Space space = targets[0].array.space;
  const bool mixesSpaces = std::ranges::any_of(
      targets, [&](const Target& target) { return target.array.space != space; });
  Form form = mixesSpaces || body.random.oneIn(2) ? Form::Generic : Form::InSpace;
  if (!mixesSpaces && space != Space::Global && body.program.has(Feature::ShortAddresses) &&
      body.random.oneIn(2))
    form = Form::Short;
  const u32 perStore = std::min<u32>(body.random.among({1U, 2U, 4U}), targets.size());
  return pickFromLocalTable(body.code, targets, form, perStore, pick);
}

}  // namespace

Pointer anyOwnWord(Body& body, const Place& place) {
  const Target target = ownWordIn(body, place, writableSpace(body));
  return toGeneric(body.code, elementOf(body.code, target.array, target.index));
}

// The entries are constants, in one array, in one space, or anywhere.
void readThroughTable(Body& body, const Place& place) {
  Random& random = body.random;
  std::vector<Array> arrays = body.program.lookups;
  arrays.insert(arrays.end(), body.locals.begin(), body.locals.end());
  const Array first = random.from(arrays);
  const u32 variety = random.below(3);
  if (variety == 0) arrays = {first};
  if (variety == 1)
    std::erase_if(arrays, [&](const Array& array) { return array.space != first.space; });

  std::vector<Target> targets(random.among({2U, 4U, 4U, 8U}));
  bool isStatic = true;
  for (Target& target : targets) {
    target.array = random.from(arrays);
    target.index = random.below(target.array.words - kReach + 1);
    isStatic &= target.array.name != body.program.input.name &&
                (target.array.space == Space::Global || target.array.space == Space::Constant);
  }
  const Value pick = indexBelow(body, place, scopeWithin(body, Scope::Block), targets.size());
  const Pointer picked =
      isStatic && random.oneIn(3)
          ? pickFromModuleTable(body.code, body.program.module, targets,
                                random.among({Space::Global, Space::Constant}), pick)
          : pickFromLocal(body, targets, pick);

  if (variety == 0 && random.oneIn(2)) {
    const Pointer start = startOf(body.code, first);
    return absorb(
        body,
        wordsBetween(body.code,
                     picked.space == Space::Generic ? toGeneric(body.code, start) : start, picked));
  }
  const Value offset = indexBelow(body, place, scopeWithin(body, Scope::Block), kReach, 0);
  absorb(body, load(body.code, advance(body.code, picked, offset)));
}

void writeThroughTable(Body& body, const Place& place) {
  const Space space = writableSpace(body);
  const bool mixesSpaces = body.random.oneIn(2);
  std::vector<Target> targets(body.random.among({2U, 4U}));
  for (Target& target : targets)
    target = ownWordIn(body, place, mixesSpaces ? writableSpace(body) : space);
  const Value pick = indexBelow(body, place, scopeWithin(body, Scope::Block), targets.size());
  const Pointer picked = pickFromLocal(body, targets, pick);
  const Value old = load(body.code, picked);
  store(body.code, picked, expression(body, place, Scope::Thread, 1));
  absorb(body, old);
  // Without the table, which shows whether the store was known to reach it.
  const Target& direct = body.random.from(targets);
  absorb(body, load(body.code, elementOf(body.code, direct.array, direct.index)));
}

}  // namespace hostwarp::differential
