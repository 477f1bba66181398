// Storage for the values that are live while their gang is suspended.
#pragma once

#include "compiler/plan/plan.h"
#include "compiler/widen/gang.h"

namespace hostwarp::compiler {

// Each gang has a stretch of the block's frame. Slots that are never needed in the same region
// share their place. A value that a whole lockstep block has in common stays in a register.
class Frame {
 public:
  Frame(const KernelPlan& plan, LaneBuilder& builder, Environment& environment,
        uint32_t tileRegisters);

  uint32_t bytesPerGang() const { return bytesPerGang_; }

  void save(Gang& gang, unsigned index, llvm::Value* value);
  Values restore(Gang& gang, unsigned index);

  // Tile registers lie at the start of a gang's part of the frame.
  llvm::Value* tileRegister(Gang& gang, uint32_t number) {
    return pointerTo(gang.index, number * sizeof(abi::TileRegister));
  }

  // Where a lockstep gang keeps the lanes that have not exited.
  llvm::Value* lanesOf(llvm::Value* gangIndex) { return pointerTo(gangIndex, lanesOffset_); }

  // Each gang of a lockstep region must see the block-wide values that the region began with.
  void beginRegion(unsigned region) { copyAll(region, &Slot::atStart, &Slot::atEnd); }
  void beginGang(unsigned region) { copyAll(region, &Slot::atStart, &Slot::current); }
  void suspendGang(unsigned region) { copyAll(region, &Slot::current, &Slot::atEnd); }
  void endRegion(unsigned region) { copyAll(region, &Slot::atEnd, &Slot::atStart); }

 private:
  struct Slot {
    llvm::Type* type;
    Shape shape;
    llvm::BitVector savers, restorers;  // Regions.
    uint32_t offset = 0;
    llvm::AllocaInst* atStart = nullptr;  // The three copies of a block-wide value.
    llvm::AllocaInst* current = nullptr;
    llvm::AllocaInst* atEnd = nullptr;
  };
  using Copy = llvm::AllocaInst* Slot::*;

  // A stage is a run of regions, named by its first. No thread returns to an earlier stage.
  void layOut(llvm::ArrayRef<unsigned> stages);
  uint32_t bytesOf(const Slot& slot) const;
  llvm::Type* storedType(const Slot& slot) const;
  llvm::Value* pointerTo(llvm::Value* gangIndex, uint32_t offset);
  void copyAll(unsigned region, Copy from, Copy to);

  LaneBuilder& builder_;
  Environment& environment_;
  llvm::SmallVector<Slot, 0> slots_;
  llvm::SmallVector<llvm::SmallVector<const Slot*>> blockWideSlots_;  // That each region touches.
  uint32_t bytesPerGang_;
  uint32_t lanesOffset_ = 0;
};

}  // namespace hostwarp::compiler
