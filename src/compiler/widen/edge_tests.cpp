#include "compiler/widen/edge_tests.h"

#include <llvm/IR/PatternMatch.h>

namespace hostwarp::compiler {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;

constexpr unsigned kDeepestTest = 4;

bool isEdgeTest(const Gang& gang, const Value* condition, unsigned depth) {
  if (gang.shapeOf(condition).isLinear()) return true;
  if (depth == kDeepestTest) return false;
  const Value* left = nullptr;
  const Value* right = nullptr;
  if (match(condition, m_Not(m_Value(left)))) return isEdgeTest(gang, left, depth + 1);
  if (match(condition, m_LogicalOp(m_Value(left), m_Value(right)))) {
    return isEdgeTest(gang, left, depth + 1) && isEdgeTest(gang, right, depth + 1);
  }
  const auto* compare = dyn_cast<ICmpInst>(condition);
  if (!compare || compare->isEquality() ||
      compare->getOperand(0)->getType()->getScalarSizeInBits() < 32)
    return false;
  const Shape a = gang.shapeOf(compare->getOperand(0));
  const Shape b = gang.shapeOf(compare->getOperand(1));
  return a.isLinear() && b.isLinear() && (a.stride == 0 || b.stride == 0) &&
         isInt<16>(a.stride + b.stride);
}

// A row that does not wrap is monotonic, so it passes if the end nearer the limit does.
Value* holdsInRow(Gang& gang, const ICmpInst& compare, bool value, unsigned row) {
  LaneBuilder& builder = gang.builder;
  CmpInst::Predicate predicate = value ? compare.getPredicate() : compare.getInversePredicate();
  Value* moving = compare.getOperand(0);
  Value* limit = compare.getOperand(1);
  if (gang.shapeOf(moving).stride == 0) {
    std::swap(moving, limit);
    predicate = CmpInst::getSwappedPredicate(predicate);
  }
  const Shape shape = gang.shapeOf(moving);
  Value* lowest = gang.baseOf(moving, row);
  Value* highest = builder.CreateAdd(
      lowest, ConstantInt::getSigned(lowest->getType(), shape.stride * (builder.geometry.row - 1)));
  if (shape.stride < 0) std::swap(lowest, highest);
  const bool isUpperLimit = ICmpInst::isLT(predicate) || ICmpInst::isLE(predicate);
  Value* holds =
      builder.CreateICmp(predicate, isUpperLimit ? highest : lowest, gang.baseOf(limit, row));
  if (shape.bits != Shape::kAllBits) return holds;
  return builder.both(
      holds, builder.CreateICmp(compare.isSigned() ? CmpInst::ICMP_SLE : CmpInst::ICMP_ULE, lowest,
                                highest));
}

}  // namespace

bool isEdgeTest(const Gang& gang, const Value* condition) { return isEdgeTest(gang, condition, 0); }

Value* isEverywhere(Gang& gang, Value* condition, bool value) {
  LaneBuilder& builder = gang.builder;
  const bool isLinear = gang.shapeOf(condition).isLinear();
  Value* left = nullptr;
  Value* right = nullptr;
  if (!isLinear && match(condition, m_Not(m_Value(left)))) return isEverywhere(gang, left, !value);
  if (!isLinear && match(condition, m_LogicalOp(m_Value(left), m_Value(right)))) {
    const bool needsBoth = match(condition, m_LogicalAnd()) == value;
    left = isEverywhere(gang, left, value);
    right = isEverywhere(gang, right, value);
    return needsBoth ? builder.both(left, right) : builder.CreateOr(left, right);
  }
  Value* holds = builder.getTrue();
  for (unsigned row = 0; row < builder.geometry.rows(); ++row) {
    holds = builder.both(
        holds, isLinear ? builder.CreateICmpEQ(gang.baseOf(condition, row), builder.getInt1(value))
                        : holdsInRow(gang, cast<ICmpInst>(*condition), value, row));
  }
  return holds;
}

}  // namespace hostwarp::compiler
