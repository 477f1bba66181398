// Statements that threads run together. Blocks need not fill their warps, and threads may have
// exited.
#include "code/collectives.h"
#include "generator/statements.h"

namespace hostwarp::differential {
namespace {

constexpr u32 kAllLanes = ~0U;

void shuffleAmong(Body& body, const Place& place, const Value& members) {
  Builder& code = body.code;
  Random& random = body.random;
  const Shuffle mode =
      random.among({Shuffle::Index, Shuffle::Up, Shuffle::Down, Shuffle::Butterfly});
  const u32 width = random.among({32U, 32U, 32U, 16U, 8U, 2U});
  const bool namesAll = !members.slot;
  const bool usesAbsentLanes = namesAll && body.program.has(Feature::AbsentLanes);
  Value given = expression(body, place, Scope::Thread, 1);
  // NVIDIA's assembler drops a shuffle of what it knows to be the same in all lanes.
  if (usesAbsentLanes)
    given = code.compute("xor.b32",
                         {given, load(code, elementOf(code, body.program.input, body.index))});
  const Value argument = random.oneIn(2)
                             ? random.below(width)
                             : indexBelow(body, place, scopeWithin(body, Scope::Block), width);
  std::optional<Value> takesOther;
  if (random.oneIn(5)) takesOther = condition(body, place, Scope::Thread);
  const Value source = sourceLane(code, mode, body.lane, argument, width);
  const Value got = shuffle(code, mode, given, argument, width, source, members, takesOther);
  if (usesAbsentLanes && !takesOther) return absorb(body, got);
  const Value present =
      namesAll ? vote(code, kBallot, code.compute("setp.eq.u32", {0, 0}), kAllLanes) : members;
  const Value bit = code.compute("and.b32", {code.compute("shr.u32", {present, source}), 1});
  absorb(body, code.compute("selp.b32", {got, present, code.compute("setp.ne.u32", {bit, 0})}));
}

void actAmong(Body& body, const Place& place, const Value& members) {
  if (!body.random.oneIn(3)) return shuffleAmong(body, place, members);
  const Vote& kind = body.random.from(kVotes);
  const Value operand = kind.operand == Type::Predicate ? condition(body, place, Scope::Thread)
                                                        : expression(body, place, Scope::Thread, 1);
  absorb(body, vote(body.code, kind, operand, members));
}

}  // namespace

// Within the block, or within each warp.
void tradeThroughShared(Body& body, const Place& place) {
  Builder& code = body.code;
  const Array& tile = body.program.tile;
  const bool inWarp = place.scope == Scope::Warp || body.random.oneIn(4);
  const auto sync = inWarp ? syncWarp : syncBlock;
  const Value given = expression(body, place, Scope::Thread, 2);
  store(code, elementOf(code, tile, body.index), given);
  Value source =
      indexBelow(body, place, scopeWithin(body, Scope::Block), inWarp ? kWarpSize : tile.words, 2);
  if (inWarp) {
    source = code.compute("mad.lo.u32", {body.warp, kWarpSize, source});
    source = code.compute("min.u32", {source, tile.words - 1});
  }
  sync(code);
  const Value got = load(code, elementOf(code, tile, source));
  sync(code);
  absorb(body, got);
}

void nap(Body& body, const Place&) { body.code.write({"nanosleep.u32 0;", "__nanosleep(0);"}); }

void countThreads(Body& body, const Place& place) {
  absorb(body, countInBlock(body.code, condition(body, place, Scope::Thread)));
}

// All the lanes that are left, under the full mask, or those that vote to join.
void cooperateInWarp(Body& body, const Place& place) {
  Builder& code = body.code;
  if (body.random.oneIn(2)) return actAmong(body, place, kAllLanes);
  const Value joins = condition(body, place, scopeWithin(body, Scope::Block));
  const Value members = vote(code, kBallot, joins, kAllLanes);
  code.branch(joins, [&] { actAmong(body, place, members); });
}

void storeFromWarp(Body& body, const Place& place) {
  Builder& code = body.code;
  const Value given = expression(body, place, Scope::Thread, 1);
  const u32 warpsPerBlock = (body.program.blockSize + kWarpSize - 1) / kWarpSize;
  const Value warp = code.compute("mad.lo.u32", {body.block, warpsPerBlock, body.warp});
  const Pointer word =
      elementOf(code, body.program.output, code.compute("add.u32", {warp, kCounters}));
  syncWarp(code);
  storeInConflict(code, word, given);
  syncWarp(code);
}

}  // namespace hostwarp::differential
