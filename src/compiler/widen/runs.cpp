#include "compiler/widen/runs.h"

namespace hostwarp::compiler {

using namespace llvm;

// Whether a row of the root, starting from `first`, extends to evenly spaced values.
Value* RunFinder::staysUnwrapped(Value* first) {
  if (pattern_.extension == AddressPattern::None) return builder_.getTrue();
  const unsigned bits = first->getType()->getIntegerBitWidth();
  const bool isSigned = pattern_.extension == AddressPattern::Signed;
  const int64_t span = gang_.shapeOf(pattern_.root).stride * (geometry_.row - 1);
  const APInt highest = isSigned ? APInt::getSignedMaxValue(bits) : APInt::getMaxValue(bits);
  const APInt limit = (span >= 0 ? highest : highest + 1) - APInt(bits, span, true);
  const auto predicate = span >= 0 ? CmpInst::ICMP_ULE : CmpInst::ICMP_UGE;
  return builder_.CreateICmp(isSigned ? ICmpInst::getSignedPredicate(predicate) : predicate, first,
                             builder_.getInt(limit));
}

// For each lane of a row, the root that lane 0 would have if both were in one run.
Value* RunFinder::startsOf(unsigned row) {
  return builder_.CreateSub(
      builder_.rowOf(gang_.vectorOf(pattern_.root), row),
      builder_.steps(pattern_.root->getType(), gang_.shapeOf(pattern_.root).stride));
}

// Gives the start of the run that holds the first of `lanes`, and the lanes outside that run.
std::pair<Value*, Value*> RunFinder::takeRun(Value* starts, Value* lanes) {
  Value* start = builder_.CreateExtractElement(starts, builder_.firstLane(lanes));
  return {start, builder_.both(lanes, builder_.CreateICmpNE(starts, builder_.CreateVectorSplat(
                                                                        geometry_.row, start)))};
}

Value* RunFinder::findOne(Values& roots) {
  Value* isOneRun = builder_.getTrue();
  for (unsigned row = 0; row < geometry_.rows(); ++row) {
    if (pattern_.kind == AddressPattern::Runs) {
      const auto [start, rest] = takeRun(startsOf(row), builder_.rowOf(gang_.mask, row));
      roots.push_back(start);
      isOneRun = builder_.both(isOneRun, builder_.CreateNot(builder_.any(rest)));
    } else {
      roots.push_back(gang_.baseOf(pattern_.root, row));
    }
    isOneRun = builder_.both(isOneRun, staysUnwrapped(roots.back()));
  }
  return isOneRun;
}

const Gang::LoopEntry* RunFinder::entryToHoistTo() const {
  const Gang::LoopEntry* entry = nullptr;
  const auto* definition = cast<Instruction>(pattern_.root);
  for (const Loop* loop = gang_.loop; loop && !loop->contains(definition);
       loop = loop->getParentLoop()) {
    entry = &gang_.loopEntries.at(loop);
  }
  return entry;
}

Value* RunFinder::findTwo(SmallVector<Pair>& runs, bool mustBeApart) {
  const Gang::LoopEntry* entry = entryToHoistTo();
  const IRBuilderBase::InsertPointGuard guard(builder_);
  if (entry) builder_.SetInsertPoint(entry->place);
  Value* areComplete = builder_.getTrue();
  for (unsigned row = 0; row < geometry_.rows(); ++row) {
    Value* starts = startsOf(row);
    const auto [first, rest] =
        takeRun(starts, builder_.rowOf(entry ? entry->mask : gang_.mask, row));
    const auto [next, beyond] = takeRun(starts, rest);
    Value* second = builder_.pick(builder_.any(rest), next, first);
    runs.push_back({first, second, rest});
    for (Value* condition : {builder_.CreateNot(builder_.any(beyond)), staysUnwrapped(first),
                             staysUnwrapped(second)}) {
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
