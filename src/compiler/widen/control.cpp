// Turns a region's branches into masks and a walk through its blocks, as analysis/divergence.h
// plans it. A uniform branch stays a branch, and a block without lanes is skipped.
#include <map>

#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/ProfDataUtils.h>

#include "compiler/ir/primitives.h"
#include "compiler/widen/edge_tests.h"
#include "compiler/widen/gang.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

// For each block that lanes may be waiting at: their mask, then the parts of each of its phis.
using Waiting = std::map<unsigned, Values>;

struct IncomingEdge {
  BasicBlock* from;
  Waiting waiting;
};

// While code is being built, undef stands for a value that no lane has, and spares a blend.
Value* defined(Value* value) {
  return isa<UndefValue>(value) ? Constant::getNullValue(value->getType()) : value;
}

bool isRareEdge(const BasicBlock& from, const BasicBlock& to) {
  uint64_t first = 0, second = 0;
  return extractBranchWeights(*from.getTerminator(), first, second) &&
         from.getTerminator()->getSuccessor(second < first) == &to;
}

class RegionWidener {
 public:
  RegionWidener(Gang& gang, const BlockOrder& order, ArrayRef<BlockFlow> flow)
      : gang_(gang), builder_(gang.builder), order_(order), flow_(flow), stops_(flow.size() + 1) {}

  void run() {
    stops_[0].mask = gang_.mask;
    emitBlock(0, {});
    emitRange(1, order_.exit());
    builder_.SetCurrentDebugLocation({});
    builder_.SetInsertPoint(blockOf(order_.exit()));
  }

 private:
  struct Stop {
    BasicBlock* block = nullptr;
    SmallVector<IncomingEdge, 2> arrivals;
    Value* mask = nullptr;
    BasicBlock* loopHead = nullptr;
    Waiting loopPhis;
    bool isUnmasked = false;  // Of the loop's copy that is being emitted.
  };

  BasicBlock* blockOf(unsigned position) {
    BasicBlock*& block = stops_[position].block;
    if (!block) {
      block = builder_.newBlock(position == order_.exit() ? "done"
                                                          : order_.blocks()[position]->getName());
    }
    return block;
  }

  bool needsMask(unsigned position) const { return flow_[position].sameLanesAs == position; }

  Values nobodyAt(unsigned position) {
    Values values{Constant::getNullValue(builder_.allLanes()->getType())};
    for (PHINode& phi : order_.blocks()[position]->phis()) {
      append_range(values, gang_.partsAs(UndefValue::get(phi.getType()), gang_.shapeOf(&phi)));
    }
    return values;
  }

  Values merge(ArrayRef<IncomingEdge> arrivals, unsigned target) {
    const Values nobody = nobodyAt(target);
    SmallVector<const Values*> sources;
    for (const IncomingEdge& arrival : arrivals) {
      const auto found = arrival.waiting.find(target);
      sources.push_back(found == arrival.waiting.end() ? &nobody : &found->second);
    }
    Values merged = *sources.front();
    for (auto [index, value] : enumerate(merged)) {
      if (all_of(sources, [&](const Values* source) { return (*source)[index] == value; }))
        continue;
      PHINode* phi = builder_.CreatePHI(value->getType(), arrivals.size());
      for (auto [arrival, source] : zip(arrivals, sources))
        phi->addIncoming(defined((*source)[index]), arrival.from);
      value = phi;
    }
    return merged;
  }

  // Calling this again for the same range emits a second copy.
  void emitRange(unsigned first, unsigned end) {
    for (unsigned position = first; position < end;) {
      if (order_.isHeader(position)) {
        position = emitLoop(position);
        continue;
      }
      Waiting waiting = gather(position);
      takeOwn(position, waiting);
      if (needsMask(position)) {
        position = emitGuarded(position, waiting);
      } else {
        emitBlock(position++, waiting);
      }
    }
  }

  void emitBlock(unsigned position, const Waiting& waiting) {
    gang_.mask = stops_[position].mask;
    gang_.hasLanesElsewhere = !waiting.empty() || flow_[position].mayBeApart;
    gang_.loop = order_.loopOf(position);
    BasicBlock& block = *order_.blocks()[position];
    for (Instruction& instruction : make_range(block.getFirstNonPHIIt(), std::prev(block.end()))) {
      widen(instruction);
    }
    builder_.SetCurrentDebugLocation(block.getTerminator()->getDebugLoc());
    leave(position, waiting);
  }

  // Starts the block, with phis that merge the masks and values of all its arrivals.
  Waiting gather(unsigned position) {
    Stop& stop = stops_[position];
    builder_.SetInsertPoint(blockOf(position));
    Waiting waiting;
    waiting[position] = merge(stop.arrivals, position);
    for (const unsigned other : flow_[position].waiting)
      waiting[other] = merge(stop.arrivals, other);
    stop.arrivals.clear();
    stop.block = nullptr;
    return waiting;
  }

  void takeOwn(unsigned position, Waiting& waiting) {
    const Values own = std::move(waiting.extract(position).mapped());
    const auto* part = own.begin() + 1;
    for (PHINode& phi : order_.blocks()[position]->phis()) {
      const unsigned count = gang_.partCount(gang_.shapeOf(&phi));
      gang_.define(phi, to_vector<4>(map_range(ArrayRef(part, count), defined)));
      part += count;
    }
    stops_[position].mask =
        needsMask(position) ? own.front() : stops_[flow_[position].sameLanesAs].mask;
  }

  // Branches on the condition, leaves the builder on the true side, and returns the false block.
  BasicBlock* continueIf(Value* condition, MDNode* weights = nullptr) {
    BasicBlock* then = builder_.newBlock();
    BasicBlock* otherwise = builder_.newBlock();
    builder_.CreateCondBr(condition, then, otherwise, weights);
    builder_.SetInsertPoint(then);
    return otherwise;
  }

  MDNode* likely() { return MDBuilder(builder_.getContext()).createLikelyBranchWeights(); }

  // The branch that ends a block, if it is an edge test and all of the gang's lanes come to it.
  const BranchInst* edgeTestOf(unsigned position, Value* mask) const {
    if (!flow_[position].isDivergent || !LaneBuilder::isKnownFull(mask)) return nullptr;
    const auto* branch = cast<BranchInst>(order_.blocks()[position]->getTerminator());
    return isEdgeTest(gang_, branch->getCondition()) ? branch : nullptr;
  }

  Value* allGoTo(const BranchInst& branch, unsigned target, bool go = true) {
    return isEverywhere(gang_, branch.getCondition(),
                        (order_.positionOf(branch.getSuccessor(0)) == target) == go);
  }

  // Masks cost most where memory is accessed.
  bool affordsUnmaskedCopy(unsigned first, unsigned end) {
    size_t size = 0;
    bool accessesVectors = false;
    for (BasicBlock* block : order_.blocks().slice(first, end - first)) {
      for (Instruction& instruction : *block) {
        const Access access(instruction);
        accessesVectors |= access && !gang_.shapeOf(access.address()).isUniform();
        if (++size > gang_.copyBudget) return false;
      }
    }
    return accessesVectors && gang_.takeFromCopyBudget(size);
  }

  // A block that may have no lanes. Returns the position to go on from.
  unsigned emitGuarded(unsigned position, const Waiting& waiting) {
    const BasicBlock* source = order_.blocks()[position]->getSinglePredecessor();
    const auto skipIf = [&](Value* condition) {
      const bool isRare = source && isRareEdge(*source, *order_.blocks()[position]);
      BasicBlock* otherwise = continueIf(condition, isRare ? likely() : nullptr);
      goOn(waiting);
      builder_.SetInsertPoint(otherwise);
    };
    Value* mask = stops_[position].mask;
    const unsigned from = order_.positionOf(source);
    const bool followsBranch =
        source && order_.loopOf(from) == order_.loopOf(position) && !isa<Constant>(mask);
    if (const BranchInst* test = followsBranch ? edgeTestOf(from, stops_[from].mask) : nullptr) {
      skipIf(allGoTo(*test, position, false));
      const unsigned end = order_.endOfDominated(position);
      if (affordsUnmaskedCopy(position, end)) {
        BasicBlock* partial = continueIf(allGoTo(*test, position), likely());
        stops_[position].mask = builder_.allLanes();
        emitBlock(position, waiting);
        emitRange(position + 1, end);
        builder_.SetInsertPoint(partial);
        stops_[position].mask = mask;
      }
    }
    skipIf(builder_.CreateNot(builder_.any(mask)));
    emitBlock(position, waiting);
    return position + 1;
  }

  // While an edge test keeps all lanes in a loop, they run in a copy without masks.
  unsigned emitLoop(unsigned header) {
    const unsigned end = order_.endOfLoop(header);
    const auto emitCopy = [&](Waiting waiting) {
      beginLoop(header, waiting);
      takeOwn(header, waiting);
      emitBlock(header, waiting);
      emitRange(header + 1, end);
    };
    Waiting waiting = gather(header);
    Value* mask = waiting[header].front();
    BasicBlock* start = builder_.newBlock();
    gang_.loopEntries[order_.loopOf(header)] = {builder_.CreateBr(start), mask,
                                                !flow_[header].keepsLanes};
    builder_.SetInsertPoint(start);

    const unsigned latch = end - 1;
    if (flow_[latch].sameLanesAs == header && edgeTestOf(latch, mask) &&
        affordsUnmaskedCopy(header, end)) {
      stops_[header].isUnmasked = true;
      emitCopy(waiting);
      stops_[header].isUnmasked = false;
      waiting = gather(header);
    }
    emitCopy(waiting);
    return end;
  }

  // Gives a phi to everything that the loop can change.
  void beginLoop(unsigned header, Waiting& waiting) {
    const Loop* loop = order_.loopOf(header);
    Stop& stop = stops_[header];
    BasicBlock* before = builder_.GetInsertBlock();
    stop.loopHead = builder_.newBlock("loop");
    builder_.CreateBr(stop.loopHead);
    stop.loopPhis.clear();
    builder_.SetInsertPoint(stop.loopHead);
    for (auto& [target, values] : waiting) {
      if (!order_.isEnteredFrom(target, *loop)) continue;
      Values& phis = stop.loopPhis[target];
      const bool keepsLanes = flow_[header].keepsLanes || stop.isUnmasked;
      if (target == header ? keepsLanes : !needsMask(target)) phis.push_back(nullptr);
      for (Value*& value : drop_begin(values, phis.size())) {
        PHINode* phi = builder_.CreatePHI(value->getType(), 2);
        phi->addIncoming(defined(value), before);
        phis.push_back(value = phi);
      }
    }
  }

  void widen(Instruction& instruction) {
    builder_.SetCurrentDebugLocation(instruction.getDebugLoc());
    if (const Access access(instruction); access) {
      (access.isUpdate() ? widenUpdate : widenLoadOrStore)(gang_, access);
    } else if (const auto* fence = dyn_cast<FenceInst>(&instruction)) {
      widenFence(gang_, *fence);
    } else if (primitiveOf(&instruction) != Primitive::None) {
      widenPrimitive(gang_, cast<CallInst>(instruction));
    } else {
      widenArithmetic(gang_, instruction);
    }
  }

  void send(unsigned from, unsigned target, Value* lanes, Waiting& waiting) {
    const auto [entry, isFirst] = waiting.try_emplace(target, nobodyAt(target));
    Value** slot = entry->second.begin();
    if (needsMask(target)) *slot = isFirst ? lanes : builder_.CreateOr(*slot, lanes);
    for (PHINode& phi : order_.blocks()[target]->phis()) {
      Value* incoming = phi.getIncomingValueForBlock(order_.blocks()[from]);
      for (Value* part : gang_.partsAs(incoming, gang_.shapeOf(&phi))) {
        ++slot;
        *slot =
            isFirst || !part->getType()->isVectorTy() ? part : builder_.blend(lanes, part, *slot);
      }
    }
  }

  void leave(unsigned position, const Waiting& waiting) {
    const auto* branch = dyn_cast<BranchInst>(order_.blocks()[position]->getTerminator());
    const bool isDivergent = flow_[position].isDivergent;
    const SmallVector<Positions, 2> outcomes = outcomesOf(order_, position, isDivergent);
    SmallVector<BasicBlock*, 2> starts{builder_.GetInsertBlock()};
    if (outcomes.size() == 2) {
      starts = {builder_.newBlock(), builder_.newBlock()};
      builder_.CreateCondBr(gang_.baseOf(branch->getCondition()), starts[0], starts[1],
                            getBranchWeightMDNode(*branch));
    }
    for (const auto [targets, start] : zip(outcomes, starts)) {
      builder_.SetInsertPoint(start);
      const bool loops = !targets.empty() && targets.front() <= position;
      if (loops && stops_[targets.front()].isUnmasked)
        goRoundIfAllDo(*branch, position, targets.front(), waiting);
      Waiting next = waiting;
      for (const unsigned target : targets) {
        send(position, target, isDivergent ? lanesTaking(*branch, target) : gang_.mask, next);
      }
      if (loops && !stops_[targets.front()].isUnmasked) {
        goRound(targets.front(), next, isDivergent);
      } else if (loops) {
        goOnMasked(targets.front(), next);
      } else {
        goOn(next);
      }
    }
  }

  Value* lanesTaking(const BranchInst& branch, unsigned target) {
    if (branch.getSuccessor(0) == branch.getSuccessor(1)) return gang_.mask;
    Value* condition = gang_.vectorOf(branch.getCondition());
    const bool isTrueEdge = order_.positionOf(branch.getSuccessor(0)) == target;
    return builder_.both(gang_.mask, isTrueEdge ? condition : builder_.CreateNot(condition));
  }

  void goRound(unsigned header, Waiting& waiting, bool mayBeEmpty) {
    const Stop& stop = stops_[header];
    for (const auto& [target, phis] : stop.loopPhis) {
      const Values values = waiting.contains(target) ? waiting[target] : nobodyAt(target);
      for (auto [phi, value] : zip(phis, values)) {
        if (phi) cast<PHINode>(phi)->addIncoming(defined(value), builder_.GetInsertBlock());
      }
    }
    if (!mayBeEmpty) {
      builder_.CreateBr(stop.loopHead);
      return;
    }
    BasicBlock* after = builder_.newBlock();
    builder_.CreateCondBr(builder_.any(waiting[header].front()), stop.loopHead, after);
    builder_.SetInsertPoint(after);
    waiting.erase(header);
    goOn(waiting);
  }

  void goRoundIfAllDo(const BranchInst& branch, unsigned latch, unsigned header, Waiting waiting) {
    BasicBlock* otherwise = continueIf(allGoTo(branch, header));
    send(latch, header, gang_.mask, waiting);
    goRound(header, waiting, false);
    builder_.SetInsertPoint(otherwise);
  }

  // From a loop's unmasked copy to its masked one, if any lane is left.
  void goOnMasked(unsigned header, Waiting& waiting) {
    BasicBlock* after = continueIf(builder_.any(waiting[header].front()));
    goOn(waiting);
    builder_.SetInsertPoint(after);
    waiting.erase(header);
    goOn(waiting);
  }

  void goOn(const Waiting& waiting) {
    const unsigned next = waiting.empty() ? order_.exit() : waiting.begin()->first;
    stops_[next].arrivals.push_back({builder_.GetInsertBlock(), waiting});
    builder_.CreateBr(blockOf(next));
  }

  Gang& gang_;
  LaneBuilder& builder_;
  const BlockOrder& order_;
  ArrayRef<BlockFlow> flow_;
  std::vector<Stop> stops_;
};

}  // namespace

void widenRegion(Gang& gang, const BlockOrder& order, ArrayRef<BlockFlow> flow) {
  RegionWidener(gang, order, flow).run();
}

}  // namespace hostwarp::compiler
