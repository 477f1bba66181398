#include "compiler/analysis/divergence.h"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/ModuleSlotTracker.h>

#include "abi/block.h"
#include "compiler/ir/primitives.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

// After so many sweeps, what is known of a value's bits is dropped at once if it is still changing.
constexpr unsigned kPatientSweeps = 2;

// Returns whether anything was new.
bool unite(Positions& into, ArrayRef<unsigned> more) {
  if (std::ranges::includes(into, more)) return false;
  Positions both;
  std::ranges::set_union(into, more, std::back_inserter(both));
  into = std::move(both);
  return true;
}

}  // namespace

SmallVector<Positions, 2> outcomesOf(const BlockOrder& order, unsigned position, bool isDivergent) {
  SmallVector<Positions, 2> outcomes(1);
  for (const auto [index, successor] : enumerate(successors(order.blocks()[position]))) {
    if (index > 0 && !isDivergent) outcomes.emplace_back();
    const unsigned target = order.positionOf(successor);
    if (target != order.exit()) unite(outcomes.back(), target);
  }
  return outcomes;
}

// One walk through a region in its order. Facts only move down the lattice, so repeated sweeps
// reach a fixed point.
class Divergence::Sweep {
 public:
  Sweep(Divergence& result, const BlockOrder& order, MutableArrayRef<BlockFlow> flow,
        bool isPatient)
      : result_(result),
        order_(order),
        flow_(flow),
        isPatient_(isPatient),
        lastSentTo_(flow.size()),
        lastDropBefore_(flow.size()) {}

  // Returns whether something changed that an earlier block, or region, may depend on.
  bool run(const Region& region) {
    for (const auto [point, resume] : zip(region.points, region.resumes)) {
      if (!result_.pointsApart_.contains(point)) continue;
      setApart(resume ? order_.positionOf(cast<BasicBlock>(resume)) : 0);
    }
    // Keep only the waiting sets that arrive by a back edge; the sweep recomputes the rest.
    for (unsigned position = 0; position < flow_.size(); ++position) {
      Positions& waiting = flow_[position].waiting;
      const Loop* loop = order_.isHeader(position) ? order_.loopOf(position) : nullptr;
      erase_if(waiting,
               [&](unsigned other) { return !loop || !order_.isEnteredFrom(other, *loop); });
    }
    for (unsigned position = 0; position < flow_.size(); ++position) {
      findLanes(position);
      for (Instruction& instruction : *order_.blocks()[position]) visit(instruction, position);
      leave(position);
    }
    // Revisit the phis of loop headers, now that their back-edge inputs are known.
    for (unsigned position = 0; position < flow_.size(); ++position) {
      if (!order_.isHeader(position)) continue;
      for (PHINode& phi : order_.blocks()[position]->phis()) changed_ |= visitPhi(phi, position);
    }
    return changed_;
  }

 private:
  bool lower(Shape& known, const Shape& found) const {
    Shape shape = known.meet(found);
    if (shape == known) return false;
    if (!isPatient_ && known.kind == Shape::Linear && shape.kind == Shape::Linear) {
      if (shape.zeros != known.zeros) shape.zeros = 0;
      if (shape.bits != known.bits) shape.bits = Shape::kAllBits;
    }
    known = shape;
    return true;
  }

  bool visitPhi(PHINode& phi, unsigned position) {
    Shape shape;
    for (const Value* incoming : phi.incoming_values())
      shape = shape.meet(result_.shapeOf(incoming));
    if (shape.kind == Shape::Unknown && !order_.isHeader(position)) shape = Shape::uniform();
    Shape& known = result_.shapes_[&phi];
    if (flow_[position].mixesLanes) shape = shape.mixed();
    // A counter would gain one bit per sweep, so widen to all bits at once.
    if (known.kind == Shape::Linear && shape.bits > known.bits) shape.bits = Shape::kAllBits;
    return lower(known, shape);
  }

  void setApart(unsigned position) {
    if (position != order_.exit() && !std::exchange(flow_[position].mayBeApart, true))
      result_.splitsGangs_ = changed_ = true;
  }

  void visitMeeting(CallInst& call, unsigned position) {
    const Positions& waiting = flow_[position].waiting;
    const bool suspends = primitiveOf(&call) == Primitive::Suspend;
    if (!suspends && result_.geometry_.isWholeBlock()) return;
    if (any_of(waiting, [&](unsigned other) { return order_.reachesMeeting(other); })) {
      setApart(position);
      for (const unsigned other : waiting) setApart(other);
    }
    if (!suspends) {
      if (flow_[position].mayBeApart) result_.operationsApart_.insert(numberOfWarpOperation(call));
      return;
    }
    // The engine resumes each member mask of a warp operation separately, which splits the gang.
    const bool isWarpOperation =
        static_cast<abi::Wait>(constantOperand(call, 1)) >= abi::Wait::Shuffle;
    if (flow_[position].mayBeApart || isWarpOperation)
      changed_ |= result_.pointsApart_.insert(constantOperand(call, 0)).second;
  }

  void visit(Instruction& instruction, unsigned position) {
    const Positions& waiting = flow_[position].waiting;
    const Primitive primitive = primitiveOf(&instruction);
    if (primitive != Primitive::None && isMeeting(instruction))
      visitMeeting(cast<CallInst>(instruction), position);
    const bool mayBeApart = flow_[position].mayBeApart;

    if (auto* phi = dyn_cast<PHINode>(&instruction)) {
      visitPhi(*phi, position);
    } else if (primitive == Primitive::Save) {
      Shape shape = result_.shapeOf(instruction.getOperand(1));
      if (shape.kind == Shape::Unknown) shape = Shape::uniform();
      if (result_.geometry_.width != 1 && (mayBeApart || !waiting.empty())) shape = shape.mixed();
      Shape& slot = result_.slots_[constantOperand(cast<CallInst>(instruction), 0)];
      const bool wasKnown = slot.kind != Shape::Unknown;
      changed_ |= lower(slot, shape) && wasKnown;
    } else if (!instruction.getType()->isVoidTy()) {
      const Shape shape = derive(instruction, primitive, mayBeApart);
      lower(result_.shapes_[&instruction], shape);
    }
  }

  Shape derive(Instruction& instruction, Primitive primitive, bool mayBeApart) {
    if (primitive == Primitive::Restore) {
      Shape& slot = result_.slots_[constantOperand(cast<CallInst>(instruction), 0)];
      if (slot.kind == Shape::Unknown) slot = Shape::uniform();
      return slot;
    }
    if (primitive == Primitive::Result && mayBeApart && result_.geometry_.width != 1) {
      return Shape::varying();
    }
    return deriveShape(instruction, result_.geometry_,
                       [&](const Value* value) { return result_.shapeOf(value); });
  }

  // The block has all its ancestor's lanes if none has gone anywhere else since.
  void findLanes(unsigned position) {
    BlockFlow& flow = flow_[position];
    flow.sameLanesAs = position;
    if (position == 0 || order_.isHeader(position)) return;
    const unsigned ancestor = order_.ancestorOf(position);
    const auto isSince = [&](std::optional<unsigned> event) { return event && *event >= ancestor; };
    if (!isSince(lastDropBefore_[position]) && !isSince(lastDropInLoop_) &&
        none_of(flow.waiting, [&](unsigned other) { return isSince(lastSentTo_[other]); })) {
      flow.sameLanesAs = flow_[ancestor].sameLanesAs;
    }
  }

  void leave(unsigned position) {
    BlockFlow& flow = flow_[position];
    if (flow.sameLanesAs == position && position != 0 && !order_.isHeader(position)) {
      goOn(flow.waiting, lastDropBefore_[position]);  // It is skipped when it has no lanes.
    }
    if (flow.mayBeApart)
      for (BasicBlock* next : successors(order_.blocks()[position]))
        setApart(order_.positionOf(next));
    const auto* branch = dyn_cast<BranchInst>(order_.blocks()[position]->getTerminator());
    flow.isDivergent =
        branch && branch->isConditional() && !result_.shapeOf(branch->getCondition()).isUniform();

    for (const Positions& targets : outcomesOf(order_, position, flow.isDivergent)) {
      const bool drops =
          flow.isDivergent ? targets.size() < 2 : targets.empty() && !flow.waiting.empty();
      if (drops && order_.loopOf(position)) lastDropInLoop_ = position;
      const bool loops = !targets.empty() && targets.front() <= position;
      Positions waiting = flow.waiting;
      for (const unsigned target : drop_begin(targets, loops)) {
        flow_[target].mixesLanes |= !unite(waiting, target);
        lastSentTo_[target] = position;
      }
      if (loops) {
        BlockFlow& header = flow_[targets.front()];
        changed_ |= unite(header.waiting, waiting);
        header.keepsLanes = !flow.isDivergent && flow.sameLanesAs == targets.front();
      }
      if (!loops || flow.isDivergent) goOn(waiting, drops ? position : lastDropBefore_[position]);
    }
  }

  void goOn(ArrayRef<unsigned> waiting, std::optional<unsigned> lastDrop) {
    if (waiting.empty()) return;
    unite(flow_[waiting.front()].waiting, waiting.drop_front());
    lastDropBefore_[waiting.front()] = std::max(lastDropBefore_[waiting.front()], lastDrop);
  }

  Divergence& result_;
  const BlockOrder& order_;
  MutableArrayRef<BlockFlow> flow_;
  bool isPatient_;
  bool changed_ = false;
  SmallVector<std::optional<unsigned>> lastSentTo_;
  // Where lanes last exited on any way to each block. Going round a loop is not followed.
  SmallVector<std::optional<unsigned>> lastDropBefore_;
  std::optional<unsigned> lastDropInLoop_;
};

Divergence::Divergence(const Regions& regions, const BlockOrders& orders, GangGeometry geometry,
                       bool forceSplit)
    : geometry_(geometry), slots_(regions.slots.size()), splitsGangs_(forceSplit) {
  for (const BlockOrder& order : orders)
    flows_.emplace_back(order.blocks().size()).front().mayBeApart = forceSplit;
  bool changed = true;
  for (unsigned sweeps = 0; changed; ++sweeps) {
    changed = false;
    for (auto [region, order, flow] : zip(regions.list, orders, flows_)) {
      changed |= Sweep(*this, order, flow, sweeps < kPatientSweeps).run(region);
    }
  }
}

Shape Divergence::shapeOf(const Value* value) const {
  return isa<Instruction>(value) ? shapes_.lookup(value) : shapeOfConstant(*value);
}

void Divergence::print(raw_ostream& stream, const BlockOrders& orders) const {
  if (splitsGangs_) stream << "gangs split\n";
  for (auto [order, flows] : zip(orders, flows_)) {
    const Function& function = *order.blocks().front()->getParent();
    ModuleSlotTracker names(function.getParent());
    names.incorporateFunction(function);
    stream << function.getName() << ":\n";
    for (auto [block, flow] : zip(order.blocks(), flows)) {
      block->printAsOperand(stream, false, names);
      stream << (flow.mayBeApart ? " apart" : "") << (flow.isDivergent ? " diverges" : "")
             << (flow.waiting.empty() ? "" : " waiting:");
      for (const unsigned other : flow.waiting) {
        order.blocks()[other]->printAsOperand(stream << ' ', false, names);
      }
      stream << '\n';
      for (const Instruction& instruction : *block) {
        if (instruction.getType()->isVoidTy()) continue;
        instruction.printAsOperand(stream << "  ", false, names);
        stream << ": " << shapeOf(&instruction) << '\n';
      }
    }
  }
}

}  // namespace hostwarp::compiler
