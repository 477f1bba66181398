// Statements that compute, load and store.
#include "generator/edge_values.h"
#include "generator/statements.h"

namespace hostwarp::differential {

void assignVariable(Body& body, const Place& place) {
  const Scope scope = scopeWithin(body, place.scope);
  const Value value = expression(body, place, scope);
  body.code.assign(body.variable(scope), value);
}

void storeOutput(Body& body, const Place& place) {
  const Value value = expression(body, place, Scope::Thread);
  store(body.code, anyOutput(body), value);
}

void loadInput(Body& body, const Place& place) {
  Builder& code = body.code;
  const Value index = expression(body, place, Scope::Thread, 2);
  const u32 bytes = body.random.among({1U, 2U, 4U, 4U, 8U, 16U});
  const u32 limit = kRandomWords * 4 / bytes;
  const u32 middle = body.random.oneIn(2) ? limit / 2 : 0;
  const Value inside =
      code.compute("setp.lt.u32", {code.compute("add.u32", {index, middle}), limit});
  const Pointer from = elementOf(code, body.program.input, middle * bytes / 4);
  absorb(body, loadElement(code, from, index, middle != 0, bytes, inside));
}

// Neighbouring words, in any order, by a load each.
void loadRecord(Body& body, const Place& place) {
  const u32 count = 3 + body.random.below(4), rotation = body.random.below(count);
  const Pointer first = elementOf(body.code, body.program.input,
                                  indexBelow(body, place, Scope::Thread, kRandomWords - count, 2));
  for (u32 i = 0; i < count; ++i) absorb(body, load(body.code, first, (i + rotation) % count));
}

void swapWithLocal(Body& body, const Place& place) {
  const Value index = indexBelow(body, place, scopeWithin(body, Scope::Block), kLocalWords);
  const Pointer word = elementOf(body.code, body.random.from(body.locals), index);
  const Value old = load(body.code, word);
  store(body.code, word, body.variable(Scope::Thread));
  absorb(body, old);
}

void addToCounter(Body& body, const Place& place) {
  const Value index = indexBelow(body, place, scopeWithin(body, Scope::Block), kCounters);
  const Value amount = expression(body, place, scopeWithin(body, Scope::Block), 1);
  addAtomically(body.code, elementOf(body.code, body.program.output, index), amount);
}

void computeFloats(Body& body, const Place& place) {
  const Type type = body.random.among({Type::Float, Type::Double});
  const Value real = expression(body, place, scopeWithin(body, Scope::Block), 3, type);
  absorb(body, body.code.compute(bitsOfNumber(type), {real}));
}

// A compiler may fold these as it likes if it knows an operand or reasons about the result, so the
// operands are loaded, and the result goes straight to memory.
void computeOpenResult(Body& body, const Place& place) {
  Builder& code = body.code;
  const Operator& chosen = body.random.from(
      *body.random.among({&kFloatArithmetic, &kFloatCasts, &kShiftsAndSearches, &kDivisions}));
  Values operands;
  for (const Type type : chosen.operands) {
    const Value number = indexBelow(body, place, Scope::Thread, kEdgeValues);
    operands.push_back(loadEdgeValue(body, type, number, operands.size()));
  }
  Value result = code.compute(chosen, operands);
  if (result.type == Type::Float) result = code.compute(kBitsOfFloat, {result});
  // The bits of a double NaN depend on the order that a compiler gives the operands.
  if (result.type == Type::Double) result = code.compute(bitsOfNumber(Type::Double), {result});
  result = asWord(body, result);
  store(code, anyOutput(body), result);
}

}  // namespace hostwarp::differential
