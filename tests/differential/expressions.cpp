#include "expressions.h"

#include <algorithm>

namespace hostwarp::differential {
namespace {

int32_t withSign(u32 value) { return static_cast<int32_t>(value); }

struct Operator {
  const char* name;
  u32 (*apply)(u32, u32);
  bool divides = false;
};

// Adding and multiplying are listed often, since they keep values linear.
constexpr Operator kOperators[] = {
    {"add.u32", [](u32 a, u32 b) { return a + b; }},
    {"add.s32", [](u32 a, u32 b) { return a + b; }},
    {"sub.u32", [](u32 a, u32 b) { return a - b; }},
    {"sub.s32", [](u32 a, u32 b) { return a - b; }},
    {"mul.lo.u32", [](u32 a, u32 b) { return a * b; }},
    {"mul.lo.s32", [](u32 a, u32 b) { return a * b; }},
    {"mul.hi.s32",
     [](u32 a, u32 b) { return static_cast<u32>(int64_t{withSign(a)} * withSign(b) >> 32); }},
    {"mul.hi.u32", [](u32 a, u32 b) { return static_cast<u32>(uint64_t{a} * b >> 32); }},
    {"and.b32", [](u32 a, u32 b) { return a & b; }},
    {"or.b32", [](u32 a, u32 b) { return a | b; }},
    {"xor.b32", [](u32 a, u32 b) { return a ^ b; }},
    {"shl.b32", [](u32 a, u32 b) { return b < 32 ? a << b : 0; }},
    {"shr.u32", [](u32 a, u32 b) { return b < 32 ? a >> b : 0; }},
    {"shr.s32", [](u32 a, u32 b) { return static_cast<u32>(withSign(a) >> std::min(b, 31U)); }},
    {"min.u32", [](u32 a, u32 b) { return std::min(a, b); }},
    {"max.s32", [](u32 a, u32 b) { return withSign(a) > withSign(b) ? a : b; }},
    {"div.u32", [](u32 a, u32 b) { return a / b; }, true},
    {"rem.u32", [](u32 a, u32 b) { return a % b; }, true},
    {"div.s32", [](u32 a, u32 b) { return static_cast<u32>(withSign(a) / withSign(b)); }, true},
    {"rem.s32", [](u32 a, u32 b) { return static_cast<u32>(withSign(a) % withSign(b)); }, true},
};

constexpr Operator kComparisons[] = {
    {"lt.u32", [](u32 a, u32 b) -> u32 { return a < b; }},
    {"le.u32", [](u32 a, u32 b) -> u32 { return a <= b; }},
    {"gt.s32", [](u32 a, u32 b) -> u32 { return withSign(a) > withSign(b); }},
    {"ge.s32", [](u32 a, u32 b) -> u32 { return withSign(a) >= withSign(b); }},
    {"lt.s32", [](u32 a, u32 b) -> u32 { return withSign(a) < withSign(b); }},
    {"eq.u32", [](u32 a, u32 b) -> u32 { return a == b; }},
    {"ne.u32", [](u32 a, u32 b) -> u32 { return a != b; }},
};

Expression combine(Writer& writer, const std::string& instruction, const char* kind,
                   u32 (*apply)(u32, u32), const Expression& a, const Expression& b) {
  const std::string result = writer.fresh(kind);
  writer.line("{} {}, {}, {};", instruction, result, a.operand, b.operand);
  return {result, [=](const Thread& thread) { return apply(a.of(thread), b.of(thread)); }};
}

}  // namespace

// Mostly near the boundaries where a linear value stops being linear.
Expression Writer::constant() {
  const u32 number =
      below(3) ? among({1U, 2U, 3U, 4U, 5U, 7U, 8U, 15U, 16U, 31U, 32U, 48U, 64U, 100U})
               : among({0U, 255U, ~0U, -13U, -32U, 0x7ffffff3U, 0x80000000U, 0x9e3779b1U});
  return {std::to_string(number), [=](const Thread&) { return number; }};
}

Expression Writer::leaf(Scope scope) {
  if (scope != Scope::Block && below(4) == 0)
    scope = static_cast<Scope>(below(static_cast<u32>(scope)));
  if (below(2)) {
    const u32 variable = static_cast<u32>(scope) * kVariablesPerScope + below(kVariablesPerScope);
    return {fmt::format("v{}", variable),
            [=](const Thread& thread) { return thread.variables[variable]; }};
  }
  if (scope == Scope::Warp) return {"warp", [](const Thread& thread) { return thread.index / 32; }};
  if (scope == Scope::Block) {
    if (below(2)) return {"block", [](const Thread& thread) { return thread.block; }};
    return {"argument", [number = argument](const Thread&) { return number; }};
  }
  return among<Expression>({{"index", [](const Thread& thread) { return thread.index; }},
                            {"global", [](const Thread& thread) { return thread.global; }},
                            {"lane", [](const Thread& thread) { return thread.index % 32; }},
                            {"x", [](const Thread& thread) { return thread.x; }},
                            {"y", [](const Thread& thread) { return thread.y; }}});
}

Expression Writer::operation(Scope scope, u32 depth) {
  const Operator& chosen = kOperators[below(below(2) ? std::size(kOperators) : 6)];
  const Expression a = value(scope, depth - 1);
  Expression b = below(2) ? constant() : value(scope, depth - 1);
  if (chosen.divides) {
    b = combine(*this, "and.b32", "r", [](u32 x, u32 y) { return x & y; }, b,
                {"255", [](const Thread&) { return 255U; }});
    b = combine(*this, "max.u32", "r", [](u32 x, u32 y) { return std::max(x, y); }, b,
                {"1", [](const Thread&) { return 1U; }});
  }
  return combine(*this, chosen.name, "r", chosen.apply, a, b);
}

Expression Writer::value(Scope scope, u32 depth) {
  if (depth == 0 || below(4) == 0) return leaf(scope);
  if (below(10)) return operation(scope, depth);
  const Expression test = condition(scope);
  const Expression a = value(scope, depth - 1);
  const Expression b = value(scope, depth - 1);
  const std::string result = fresh("r");
  line("selp.u32 {}, {}, {}, {};", result, a.operand, b.operand, test.operand);
  return {result,
          [=](const Thread& thread) { return test.of(thread) ? a.of(thread) : b.of(thread); }};
}

Expression Writer::condition(Scope scope) {
  if (below(6) == 0) {
    const Expression a = condition(scope);
    const Expression b = condition(scope);
    return below(2) ? combine(
                          *this, "and.pred", "p", [](u32 x, u32 y) { return x & y; }, a, b)
                    : combine(*this, "or.pred", "p", [](u32 x, u32 y) { return x | y; }, a, b);
  }
  const Operator& chosen = kComparisons[below(std::size(kComparisons))];
  const Expression a = value(scope, 1);
  const Expression b =
      below(2) ? constant() : leaf(static_cast<Scope>(below(static_cast<u32>(scope) + 1)));
  return combine(*this, std::string("setp.") + chosen.name, "p", chosen.apply, a, b);
}

}  // namespace hostwarp::differential
