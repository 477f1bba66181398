#include "generator/expressions.h"

#include <algorithm>

#include "generator/edge_values.h"

namespace hostwarp::differential {
namespace {

Value leaf(Body& body, const Place& place, Scope scope) {
  Random& random = body.random;
  if (place.theme && place.theme->scope <= scope && (place.usesOnlyTheme || random.oneIn(2)))
    return place.theme->value;
  if (scope != Scope::Block && random.oneIn(4))
    scope = static_cast<Scope>(random.below(static_cast<u32>(scope)));
  return random.oneIn(2) ? body.variable(scope) : position(body, scope);
}

const Operator& operatorGiving(Body& body, Type type) {
  std::vector<const Operators*> families{&kLinearOperators, &kLinearOperators, &kLinearOperators,
                                         &kWordOperators,   &kWordOperators,   &kShiftsAndSearches};
  if (body.random.oneIn(2)) families.push_back(&kDivisions);
  if (type != Type::Word || body.program.has(Feature::Longs)) families.push_back(&kLongOperators);
  if (type == Type::Predicate) families.insert(families.end(), 4, &kComparisons);
  if (type == Type::Float || type == Type::Double || body.program.has(Feature::Floats))
    families.insert(families.end(), {&kFloatOperators, &kFloatOperators, &kFloatArithmetic});
  for (;;) {
    std::vector<const Operator*> fitting;
    for (const Operator& candidate : *body.random.from(families))
      if (candidate.result == type) fitting.push_back(&candidate);
    if (fitting.empty()) continue;
    const Operator& chosen = *body.random.from(fitting);
    // Directed rounding is rare in real code, and slow to compile.
    if (chosen.rounding == FE_TONEAREST || body.random.oneIn(4)) return chosen;
  }
}

Value forceInto(Builder& code, const Range& domain, const Value& value) {
  const Value low =
      code.compute("and.b32", {value, std::bit_floor(std::min(domain.high, 255U) + 1) - 1});
  return domain.low ? code.compute("max.u32", {low, domain.low}) : low;
}

Value operation(Body& body, const Place& place, Scope scope, u32 depth, Type type) {
  const Operator& chosen = operatorGiving(body, type);
  Values operands;
  for (const Type operand : chosen.operands) {
    // An operand of another type has come all this way for nothing if it is only a leaf.
    const bool goesOn = operand != type && operand != Type::Word && type == Type::Word;
    const bool isConstant = !operands.empty() && operand != Type::Predicate && body.random.oneIn(2);
    operands.push_back(isConstant
                           ? constant(body, operand)
                           : expression(body, place, scope, goesOn ? depth : depth - 1, operand));
  }
  if (chosen.domain) operands.back() = forceInto(body.code, *chosen.domain, operands.back());
  return body.code.compute(chosen, operands);
}

}  // namespace

// Words lie mostly near the boundaries where a linear value stops being linear.
Value constant(Body& body, Type type) {
  Random& random = body.random;
  if (type != Type::Word) return edgeConstant(type, random.below(kEdgeValues));
  if (!random.oneIn(3))
    return random.among({1U, 2U, 3U, 4U, 5U, 7U, 8U, 15U, 16U, 31U, 32U, 48U, 64U, 100U});
  return random.among({0U, 255U, ~0U, -13U, -32U, 0x7ffffff3U, 0x80000000U, 0x9e3779b1U});
}

Value position(Body& body, Scope scope) {
  if (scope == Scope::Warp) return body.warp;
  if (scope == Scope::Block) return body.random.among({body.block, body.argument});
  return body.random.among({body.index, body.global, body.lane, body.lane, body.x, body.y});
}

Value expression(Body& body, const Place& place, Scope scope, u32 depth, Type type) {
  if (depth > 0 && !body.random.oneIn(4)) return operation(body, place, scope, depth, type);
  if (type == Type::Word) return leaf(body, place, scope);
  if (type == Type::Predicate)
    return body.code.compute("setp.lt.u32", {leaf(body, place, scope), constant(body)});
  return loadEdgeValue(body, type, indexBelow(body, place, scope, kEdgeValues, 0));
}

Value condition(Body& body, const Place& place, Scope scope) {
  Random& random = body.random;
  // A few low bits part the threads whatever the value's size.
  if (place.usesOnlyTheme ? !random.oneIn(4) : random.oneIn(4)) {
    const u32 limit = random.among({2U, 4U, 8U});
    const Operator& comparison = random.from(kComparisons);
    return body.code.compute(comparison,
                             {indexBelow(body, place, scope, limit), random.below(limit)});
  }
  if (random.oneIn(6)) {
    const char* name = random.among({"and.pred", "or.pred"});
    return body.code.compute(name, {condition(body, place, scope), condition(body, place, scope)});
  }
  if (random.oneIn(4)) return operation(body, place, scope, 2, Type::Predicate);
  const Operator& comparison = random.from(kComparisons);
  return body.code.compute(comparison,
                           {expression(body, place, scope, 1),
                            random.oneIn(2) ? constant(body) : leaf(body, place, scope)});
}

Value indexBelow(Body& body, const Place& place, Scope scope, u32 limit, u32 depth) {
  const Value any = expression(body, place, scope, depth);
  return std::has_single_bit(limit) ? body.code.compute("and.b32", {any, limit - 1})
                                    : body.code.compute("rem.u32", {any, limit});
}

Value asWord(Body& body, const Value& value) {
  Builder& code = body.code;
  if (value.type == Type::Word) return value;
  if (value.type == Type::Predicate) return code.compute("selp.b32", {1, 0, value});
  const Value high = code.compute("cvt.u32.u64", {code.compute("shr.u64", {value, 32})});
  return code.compute("mad.lo.u32", {high, 3, code.compute("cvt.u32.u64", {value})});
}

Scope scopeWithin(Body& body, Scope outer) {
  return std::max(outer,
                  body.random.among({Scope::Block, Scope::Warp, Scope::Thread, Scope::Thread}));
}

}  // namespace hostwarp::differential
