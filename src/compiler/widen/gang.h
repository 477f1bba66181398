// The state of widening one region: its values so far, and the lanes that are active.
#pragma once

#include "compiler/analysis/divergence.h"
#include "compiler/analysis/records.h"
#include "compiler/ir/instructions.h"
#include "compiler/widen/copies.h"
#include "compiler/widen/environment.h"

namespace hostwarp::compiler {

class Frame;
class Gang;

// The code around regions: it chooses which gang runs which, and so gives suspension its meaning.
class RegionDriver {
 public:
  virtual ~RegionDriver() = default;

  virtual llvm::Value* blockIndexX() = 0;
  virtual llvm::Value* resumePoint() = 0;
  virtual void suspend(Gang& gang, llvm::CallInst& call) = 0;
  virtual llvm::Value* result(Gang& gang, bool isUniform) = 0;
};

// A value is held in parts: one vector or, if it is linear, its base in each row or in all.
class Gang {
 public:
  Gang(LaneBuilder& builder, Environment& environment, const Divergence& divergence, Frame& frame,
       RegionDriver& driver, llvm::Value* index, llvm::Value* mask);

  LaneBuilder& builder;
  Environment& environment;
  const Divergence& divergence;
  Frame& frame;
  RegionDriver& driver;
  llvm::Value* const index;  // In its block.
  llvm::Value* const firstThread;
  llvm::Value* mask;               // Never empty.
  bool hasLanesElsewhere = false;  // Live lanes that are not in the mask.

  const llvm::CallInst* prefetch = nullptr;  // For the next access.

  RecordFinder records;

  CopyWidener copies;

  // Fast paths that copy code are made until this budget of instructions is spent, so big kernels
  // stay quick to compile.
  size_t copyBudget = 400;
  bool takeFromCopyBudget(size_t instructions) {
    if (instructions > copyBudget) return false;
    copyBudget -= instructions;
    return true;
  }

  // Where loop-invariant code can be hoisted to.
  struct LoopEntry {
    llvm::Instruction* place;
    llvm::Value* mask;
    bool losesLanes;
  };
  llvm::DenseMap<const llvm::Loop*, LoopEntry> loopEntries;
  const llvm::Loop* loop = nullptr;

  Shape shapeOf(const llvm::Value* value) const { return divergence.shapeOf(value); }
  unsigned partCount(const Shape& shape) const {
    return shape.perRow ? builder.geometry.rows() : 1;
  }

  llvm::Value* baseOf(llvm::Value* linear, unsigned row = 0);
  llvm::Value* vectorOf(llvm::Value* value);
  Values partsAs(llvm::Value* value, const Shape& shape);
  llvm::Value* expand(llvm::ArrayRef<llvm::Value*> bases, int64_t stride);

  // Also accepts scalars for a value that is held as a vector, and broadcasts them.
  void define(llvm::Instruction& instruction, Values parts);

  // For a vector or a struct: the parts of each component.
  void defineComponents(llvm::Instruction& whole, llvm::SmallVector<Values> components);
  const Values& componentOf(llvm::Value* whole, unsigned index) {
    return components_[whole][index];
  }

  // The gang's position in its warp, and a mask of the gang as bits of the warp.
  llvm::Value* firstLaneInWarp();
  llvm::Value* laneBits(llvm::Value* lanes);

 private:
  llvm::DenseMap<const llvm::Value*, Values> parts_;
  llvm::DenseMap<const llvm::Value*, llvm::SmallVector<Values>> components_;
};

// Leaves the builder after the region's end.
void widenRegion(Gang& gang, const BlockOrder& order, llvm::ArrayRef<BlockFlow> flow);

void widenArithmetic(Gang& gang, llvm::Instruction& instruction);
void widenLoadOrStore(Gang& gang, const Access& access);
void widenUpdate(Gang& gang, const Access& access);
void widenFence(Gang& gang, const llvm::FenceInst& fence);
void widenPrimitive(Gang& gang, llvm::CallInst& call);
Values widenEvent(Gang& gang, llvm::CallInst& call);  // Empty if it has no result.

// The scalar values that make up what an access writes.
Values writtenBy(const Access& access);

}  // namespace hostwarp::compiler
