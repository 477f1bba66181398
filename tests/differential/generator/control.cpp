// Branches, loops and early exits.
#include "generator/statements.h"

namespace hostwarp::differential {
namespace {

// Half of the loops make much of their counter.
Place insideLoop(Body& body, const Place& outer, Scope scope, const Value& counter) {
  return {scope, outer.depth + 1, true, body.random.oneIn(2) ? Theme{counter, scope} : outer.theme};
}

}  // namespace

Place inside(const Place& outer, Scope scope) {
  return {scope, outer.depth + 1, outer.mayBreak && scope == outer.scope, outer.theme};
}

void branch(Body& body, const Place& place) {
  const Place inner = inside(place, scopeWithin(body, place.scope));
  body.code.branch(
      condition(body, place, inner.scope), [&] { writeSome(body, inner, 3); },
      [&] {
        if (body.random.oneIn(2)) writeSome(body, inner, 2);
      });
}

// It may also be entered in its middle, or read its step as if it were waiting.
void countedLoop(Body& body, const Place& place) {
  Builder& code = body.code;
  Random& random = body.random;
  const Scope scope = scopeWithin(body, place.scope);
  const Value counter = indexBelow(body, place, scope, 64);
  const Place inner = insideLoop(body, place, scope, counter);
  std::optional<Value> startsInMiddle;
  if (random.oneIn(4)) startsInMiddle = condition(body, place, scope);
  const u32 step = random.among({16U, 32U, 50U});
  const u32 limit = step + random.below(3 * step);
  code.loop(
      startsInMiddle, [&] { writeSome(body, inner, 2); },
      [&] {
        writeSome(body, inner, 1);
        Value next = code.compute("add.u32", {counter, step});
        if (random.oneIn(8))
          next = code.compute("add.u32",
                              {next, loadVolatile(code, startOf(code, body.program.input))});
        code.assign(counter, next);
        code.breakIf(code.compute("setp.ge.u32", {counter, limit}));
      });
}

// for (i = 0; i < bound; ++i)
void boundedLoop(Body& body, const Place& place) {
  Builder& code = body.code;
  const Scope scope = scopeWithin(body, place.scope);
  const Value bound = indexBelow(body, place, scope, body.random.among({4U, 8U}));
  const Value counter = code.fresh(Type::Word);
  const Place inner = insideLoop(body, place, scope, counter);
  code.assign(counter, 0);
  code.loop(
      std::nullopt,
      [&] {
        code.breakIf(code.compute("setp.ge.u32", {counter, bound}));
        writeSome(body, inner, 2);
      },
      [&] { code.assign(counter, code.compute("add.u32", {counter, 1})); });
}

void breakOut(Body& body, const Place& place) {
  body.code.breakIf(condition(body, place, place.scope));
}

// Most random conditions hold for all threads or for none, so the kernel also has the usual test.
void returnEarly(Body& body, const Place& place) {
  if (body.isKernel && body.random.oneIn(2)) {
    const u32 staying = 1 + body.random.below(body.program.blockSize);
    return body.code.returnIf(body.code.compute("setp.ge.u32", {body.index, staying}));
  }
  body.code.returnIf(condition(body, place, body.isKernel ? Scope::Thread : place.scope));
}

}  // namespace hostwarp::differential
