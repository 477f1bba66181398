// An operation that is valid only in the lanes that a test lets through. A compiler may simplify
// it for those lanes, and vector code then computes nonsense in the others.
#include "generator/statements.h"

namespace hostwarp::differential {
namespace {

struct Guarded {
  Value operand, test;
};

Value isWithin(Builder& code, const Value& value, const Range& range, u32 largest) {
  if (range.low == 0) return code.compute("setp.le.u32", {value, range.high});
  if (range.high == largest) return code.compute("setp.ge.u32", {value, range.low});
  return code.compute("setp.le.u32",
                      {code.compute("sub.u32", {value, range.low}), range.high - range.low});
}

// Any operand, and a test of the operand itself.
Guarded testOperand(Body& body, const Place& place, const Range& domain) {
  const Value operand = body.random.oneIn(2) ? expression(body, place, Scope::Thread, 1)
                                             : indexBelow(body, place, Scope::Thread, 128);
  return {operand, isWithin(body.code, operand, domain, ~0U)};
}

// An operand that is linear in the thread's position, and a test of the position.
Guarded testPosition(Body& body, const Range& domain) {
  Random& random = body.random;
  const std::pair<Value, u32> lane{body.lane, kWarpSize - 1};
  const auto [where, largest] =
      random.among<std::pair<Value, u32>>({lane, lane, lane, {body.index, 63}, {body.x, 63}});
  for (;;) {
    const u32 scale = random.among({1U, 2U, 3U, 4U, 8U, 8U, 8U, 16U, -1U, -8U});
    const u32 offset = random.among({0U, 0U, 0U, 0U, 0U, 1U, 8U, 32U, -1U, -16U});
    const auto isValid = [&](u32 at) { return domain.holds(at * scale + offset); };
    Range valid{random.below(largest + 1), 0};
    if (!isValid(valid.high = valid.low)) continue;
    while (valid.low > 0 && isValid(valid.low - 1)) --valid.low;
    while (valid.high < largest && isValid(valid.high + 1)) ++valid.high;
    if (valid.low == 0 && valid.high >= kWarpSize - 1) continue;  // It must part the first warp.
    const bool isLane = largest < kWarpSize;
    return {body.code.compute("mad.lo.u32", {where, scale, offset}),
            isWithin(body.code, where, valid, isLane ? largest : ~0U)};
  }
}

}  // namespace

void computeUnderGuard(Body& body, const Place& place) {
  Builder& code = body.code;
  Random& random = body.random;
  const Operator& chosen = random.from(random.oneIn(8) ? kDivisions : kShiftsAndSearches);
  const Guarded guarded = random.oneIn(6) ? testOperand(body, place, *chosen.domain)
                                          : testPosition(body, *chosen.domain);
  const auto use = [&] {
    Values operands{guarded.operand};
    if (const Type first = chosen.operands[0]; chosen.operands.size() > 1) {
      const Value known = first == Type::Word ? Value(random.word()) : constant(body, first);
      operands.insert(operands.begin(),
                      random.oneIn(6) ? expression(body, place, Scope::Thread, 1, first) : known);
    }
    Place inner = inside(place, Scope::Thread);
    inner.theme = {asWord(body, code.compute(chosen, operands)), Scope::Thread};
    Place first = inner;
    first.usesOnlyTheme = !random.oneIn(4);
    write(body, first,
          random.oneIn(5) ? random.among({loadInput, swapWithLocal, addToCounter})
                          : random.among({branch, boundedLoop}));
    if (random.oneIn(2)) writeSome(body, inner, 1);
  };
  if (random.oneIn(4))
    code.branch(code.compute("not.pred", {guarded.test}), [] {}, use);
  else
    code.branch(guarded.test, use);
}

}  // namespace hostwarp::differential
