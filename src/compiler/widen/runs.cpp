#include "compiler/widen/runs.h"

namespace hostwarp::compiler {

using namespace llvm;

RunFinder::RunFinder(Gang& gang, const AddressPattern& pattern)
    : gang_(gang),
      builder_(gang.builder),
      geometry_(builder_.geometry),
      pattern_(pattern),
      irregular_(pattern.root) {
  if (pattern.kind != AddressPattern::Runs) return;
  if (const auto* sum = dyn_cast<AddOperator>(pattern.root)) {
    const bool isOffsetLeft = gang.shapeOf(sum->getOperand(0)).isLinear();
    if (isOffsetLeft || gang.shapeOf(sum->getOperand(1)).isLinear()) {
      offset_ = sum->getOperand(!isOffsetLeft);
      irregular_ = sum->getOperand(isOffsetLeft);
    }
  }
  for (const Loop* loop = gang.loop; loop && loop->isLoopInvariant(irregular_);
       loop = loop->getParentLoop())
    entry_ = &gang.loopEntries.at(loop);
}

// Whether a row of the root, starting from `first`, extends to evenly spaced values.
Value* RunFinder::staysUnwrapped(Value* first) {
  if (pattern_.extension == AddressPattern::None) return builder_.getTrue();
  const unsigned bits = first->getType()->getIntegerBitWidth();
  const bool isSigned = pattern_.extension == AddressPattern::Signed;
  const int64_t span = pattern_.rootStride * (geometry_.row - 1);
  const APInt highest = isSigned ? APInt::getSignedMaxValue(bits) : APInt::getMaxValue(bits);
  const APInt limit = (span >= 0 ? highest : highest + 1) - APInt(bits, span, true);
  const auto predicate = span >= 0 ? CmpInst::ICMP_ULE : CmpInst::ICMP_UGE;
  return builder_.CreateICmp(isSigned ? ICmpInst::getSignedPredicate(predicate) : predicate, first,
                             builder_.getInt(limit));
}

// The run that holds the first of `lanes`, which by default are all that may come here.
RunFinder::Run RunFinder::takeRun(unsigned row, Value* lanes) {
  Run run{};
  {
    const IRBuilderBase::InsertPointGuard guard(builder_);
    if (entry_) builder_.SetInsertPoint(entry_->place);
    if (!lanes) lanes = builder_.rowOf(entry_ ? entry_->mask : gang_.mask, row);
    const int64_t stride = pattern_.rootStride - (offset_ ? gang_.shapeOf(offset_).stride : 0);
    // For each lane, what lane 0 would have if both were in one run.
    Value* starts = builder_.CreateSub(builder_.rowOf(gang_.vectorOf(irregular_), row),
                                       builder_.steps(irregular_->getType(), stride));
    run.root = builder_.CreateExtractElement(starts, builder_.firstLane(lanes));
    run.others = builder_.both(
        lanes, builder_.CreateICmpNE(starts, builder_.CreateVectorSplat(geometry_.row, run.root)));
    run.hasOthers = builder_.any(run.others);
  }
  if (offset_) run.root = builder_.CreateAdd(run.root, gang_.baseOf(offset_, row));
  return run;
}

Value* RunFinder::findOne(Values& roots) {
  Value* isOneRun = builder_.getTrue();
  for (unsigned row = 0; row < geometry_.rows(); ++row) {
    if (pattern_.kind == AddressPattern::Runs) {
      const Run run = takeRun(row);
      roots.push_back(run.root);
      isOneRun = builder_.both(isOneRun, builder_.CreateNot(run.hasOthers));
    } else {
      roots.push_back(gang_.baseOf(pattern_.root, row));
    }
    isOneRun = builder_.both(isOneRun, staysUnwrapped(roots.back()));
  }
  return isOneRun;
}

Value* RunFinder::findTwo(SmallVector<Pair>& runs, bool mustBeApart) {
  Value* areComplete = builder_.getTrue();
  for (unsigned row = 0; row < geometry_.rows(); ++row) {
    const Run run = takeRun(row), next = takeRun(row, run.others);
    Value* first = run.root;
    Value* second = builder_.pick(run.hasOthers, next.root, first);
    runs.push_back({first, second, run.others});
    for (Value* condition :
         {builder_.CreateNot(next.hasOthers), staysUnwrapped(first), staysUnwrapped(second)}) {
      areComplete = builder_.both(areComplete, condition);
    }
    if (!mustBeApart) continue;
    const uint64_t span = divideCeil(geometry_.row * AbsoluteValue(pattern_.stride),
                                     std::max<uint64_t>(AbsoluteValue(pattern_.scale), 1));
    Value* distance = builder_.CreateBinaryIntrinsic(
        Intrinsic::abs, builder_.CreateSub(second, first), builder_.getFalse());
    Value* areApart = builder_.CreateICmpUGE(distance, ConstantInt::get(first->getType(), span));
    areComplete =
        builder_.both(areComplete, builder_.CreateOr(areApart, builder_.CreateIsNull(distance)));
  }
  return areComplete;
}

}  // namespace hostwarp::compiler
