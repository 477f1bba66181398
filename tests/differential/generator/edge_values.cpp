#include "generator/edge_values.h"

#include <algorithm>
#include <limits>

namespace hostwarp::differential {
namespace {

constexpr u32 kCopies = 3;
constexpr Type kTypes[] = {Type::Word, Type::Long, Type::Float, Type::Double};

// clang-format off
constexpr i64 kIntegers[kEdgeValues] = {
    0, 1, 2, 3, 7, 8, 31, 32, 33, 63, 64, 65, 100, 255, 256, 288, -1, -2, -31, -32, -100, 0x1000001,
    0x7fffffff, 0x80000000, 0xffffffff, 0x100000000, 0x20000000000001, 0x0807060504030201,
    0x7fffffbfffffffff, INT64_MAX, INT64_MIN, -0x61c8864680b583eb};

template <class Real>
u64 edgeReal(u32 number) {
  using Limits = std::numeric_limits<Real>;
  const Real values[kEdgeValues] = {
      0, -0.0, 1, -1, 0.5, -0.5, 1.5, 2.5, -3.5, 3, Real{1} / 3, -Real{1} / 10, 1 + Limits::epsilon(),
      1 - Limits::epsilon() / 2, 300.75, 0x1p31, -0x1p31, 0x1p32, 0x1p63, -0x1p63, 0x1p64,
      Limits::denorm_min(), Limits::min(), -Limits::min() / 3, Limits::max(), -Limits::max(),
      Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN(), -Limits::quiet_NaN(),
      Limits::quiet_NaN(), -Limits::quiet_NaN()};
  u64 bits = 0;
  std::memcpy(&bits, &values[number], sizeof(Real));
  return number >= kEdgeValues - 2 ? bits | 0x1234 : bits;  // Two of the NaNs have a payload.
}
// clang-format on

// Each value takes two words.
u32 startOfTable(Type type, u32 copy) {
  const u32 table = (std::ranges::find(kTypes, type) - kTypes) * kCopies + copy;
  return kRandomWords + 2 * kEdgeValues * table;
}

}  // namespace

Value edgeConstant(Type type, u32 number) {
  if (type == Type::Float) return {type, edgeReal<float>(number)};
  if (type == Type::Double) return {type, edgeReal<double>(number)};
  const u64 bits = kIntegers[number];
  return {type, type == Type::Long ? bits : static_cast<u32>(bits)};
}

void appendEdgeValues(std::vector<u32>& input) {
  for (const Type type : kTypes) {
    for (u32 i = 0; i < kCopies * kEdgeValues; ++i) {
      const u64 bits = edgeConstant(type, i % kEdgeValues).bits;
      input.insert(input.end(), {static_cast<u32>(bits), static_cast<u32>(bits >> 32)});
    }
  }
}

Value loadEdgeValue(Body& body, Type type, const Value& number, u32 copy) {
  Builder& code = body.code;
  const Pointer from = elementOf(code, body.program.input,
                                 code.compute("mad.lo.u32", {number, 2, startOfTable(type, copy)}));
  const Spelling name = nameOf(type);
  return code.produce(
      type, {"ld.global." + name.ptx + " $0, [$1];", "$0 = *(" + name.cuda + "*)$1;"},
      {from.address},
      [=](Block&, Thread& thread) { return u64{from.of(thread)[1]} << 32 | from.of(thread)[0]; });
}

}  // namespace hostwarp::differential
