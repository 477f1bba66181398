#include "compiler/plan/cost.h"

#include <cmath>

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/analysis/address.h"
#include "compiler/analysis/records.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/rare_paths.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

constexpr double kScalarCycles = 0.25;
constexpr double kVectorCycles = 0.4;
constexpr double kLaneCycles = 1.5;     // Of a gather, a scatter or an atomic.
constexpr double kShareOfRecord = 0.3;  // The fraction of kLaneCycles for a word of a record.
constexpr double kRunsCycles = 6;
constexpr double kStallCycles = 0.5;  // Waiting for an operand, which more lanes hide.
constexpr double kMaskedBlockCycles = 1.5;
constexpr double kLoopLatencyCycles = 6;  // No iteration is quicker, however little it does.
constexpr double kGangCycles = 3;
constexpr double kAssumedTrips = 10;
constexpr unsigned kDeepestLoop = 4;

class Estimator {
 public:
  Estimator(const Divergence& divergence, unsigned vectorBits)
      : divergence_(divergence), geometry_(divergence.geometry()), vectorBits_(vectorBits) {}

  void addRegion(const BlockOrder& order, ArrayRef<BlockFlow> flow) {
    DenseMap<const Loop*, double> iterationCycles;
    DenseSet<const Loop*> uneven;
    for (unsigned position = 0; position < flow.size(); ++position) {
      const BasicBlock* block = order.blocks()[position];
      const Loop* loop = order.loopOf(position);
      if (isOnRarePath(loop)) continue;
      cost_.loopsOverMemory |= loop && any_of(*block, IsaPred<LoadInst, StoreInst>);
      double& cycles = iterationCycles[loop];
      hasRecord_ = false;
      for (Instruction& instruction : *order.blocks()[position]) cycles += cyclesOf(instruction);
      cost_.walksRows |= loop && hasRecord_;
      cost_.diverges |= flow[position].isDivergent;
      if (flow[position].isDivergent) {
        cycles += kMaskedBlockCycles * registers(32);
        if (loop && dependsOnData(*block->getTerminator())) {
          cost_.hasUnevenLoop = true;
          if (loop->isLoopExiting(block)) uneven.insert(loop);
        }
      }
    }
    for (const auto& [loop, cycles] : iterationCycles) {
      cost_.codeSize += cycles / kVectorCycles;
      double total = loop && loop->isInnermost() ? std::max(cycles, kLoopLatencyCycles) : cycles;
      total *= std::pow(kAssumedTrips, std::min(loop ? loop->getLoopDepth() : 0, kDeepestLoop));
      // A gang stays for as long as its slowest lane.
      for (const Loop* outer = loop; outer; outer = outer->getParentLoop()) {
        if (uneven.contains(outer)) total *= 1 + std::log2(geometry_.width) / 4;
      }
      cost_.cycles += total / geometry_.width;
    }
    cost_.cycles += kGangCycles / geometry_.width;
    countLiveVectors(order);
  }

  Cost cost() const { return cost_; }

 private:
  // Approximates liveness by one backward walk, as if the blocks were straight-line code.
  void countLiveVectors(const BlockOrder& order) {
    SmallPtrSet<const Value*, 32> live;
    for (const BasicBlock* block : reverse(order.blocks())) {
      for (const Instruction& instruction : reverse(*block)) {
        live.erase(&instruction);
        if (isa<PHINode>(instruction)) continue;
        for (const Value* operand : instruction.operands()) {
          if (divergence_.shapeOf(operand).kind == Shape::Varying) live.insert(operand);
        }
        cost_.liveVectors = std::max(cost_.liveVectors, live.size());
      }
    }
  }

  double registers(uint64_t bits) const {
    return std::ceil(static_cast<double>(geometry_.width * std::max<uint64_t>(bits, 8)) /
                     vectorBits_);
  }

  // Whether lanes that leave by this branch do so at unrelated times, rather than at an edge.
  bool dependsOnData(const Instruction& branch) const {
    const auto* condition = dyn_cast<Instruction>(branch.getOperand(0));
    return condition && any_of(condition->operands(), [&](const Value* operand) {
             return divergence_.shapeOf(operand).kind == Shape::Varying;
           });
  }

  double cyclesOfAccess(const Access& access) {
    // A mask wider than a register is slow to walk.
    const double laneByLane = geometry_.width * kLaneCycles * (geometry_.width > 64 ? 1.5 : 1);
    if (access.isUpdate()) return laneByLane;
    const AddressPattern pattern = classifyAddress(access, divergence_);
    const double dense = geometry_.rows() * std::ceil(static_cast<double>(geometry_.row) * 8 *
                                                      AbsoluteValue(pattern.stride) / vectorBits_);
    switch (pattern.kind) {
      case AddressPattern::Uniform:
        return 2 * kScalarCycles * access.components();
      case AddressPattern::PerRow:
        return 2 * kScalarCycles * access.components() * geometry_.rows();
      case AddressPattern::Dense:
        return dense;
      case AddressPattern::Unwrapped:
        return dense + 2 * kScalarCycles * geometry_.rows();
      case AddressPattern::Runs:
        return 2 * dense + kRunsCycles * geometry_.rows();
      case AddressPattern::Scattered:
        break;
    }
    cost_.scatters = true;
    const bool isRecord = geometry_.width >= Record::kNarrowestGang &&
                          (records_.takeLater(access) || records_.start(access));
    hasRecord_ |= isRecord;
    return laneByLane * access.components() * (isRecord ? kShareOfRecord : 1);
  }

  double cyclesOf(Instruction& instruction) {
    if (const Access access(instruction); access) return cyclesOfAccess(access);
    if (isa<PHINode, FreezeInst, IntToPtrInst, PtrToIntInst, BitCastInst, ExtractElementInst,
            InsertElementInst, ExtractValueInst>(instruction)) {
      return 0;
    }
    const Shape shape = divergence_.shapeOf(&instruction);
    // Such a value is usually an address, which is not computed as a vector.
    const bool isAbsorbed = shape.kind == Shape::Likely && instruction.getType()->isIntegerTy(64);
    if (shape.isLinear() || isAbsorbed)
      return kScalarCycles * (shape.perRow ? geometry_.rows() : 1);
    const Value* typical = isa<CmpInst>(instruction) ? instruction.getOperand(0) : &instruction;
    const uint64_t bits = typical->getType()->getScalarSizeInBits();
    if (bits > 64) return geometry_.width;
    return kVectorCycles * registers(bits) +
           (typical->getType()->isFloatingPointTy() ? kStallCycles : 0);
  }

  const Divergence& divergence_;
  GangGeometry geometry_;
  unsigned vectorBits_;
  Cost cost_;
  RecordFinder records_;
  bool hasRecord_ = false;  // The current block accesses a record.
};

}  // namespace

Cost estimateCost(const BlockOrders& orders, const Divergence& divergence, unsigned vectorBits) {
  Estimator estimator(divergence, vectorBits);
  for (const auto [index, order] : enumerate(orders))
    estimator.addRegion(order, divergence.flowOf(index));
  return estimator.cost();
}

}  // namespace hostwarp::compiler
