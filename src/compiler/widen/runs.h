// Tests at run time whether the lanes of each row reach memory as one or two dense runs.
#pragma once

#include "compiler/analysis/address.h"
#include "compiler/widen/gang.h"

namespace hostwarp::compiler {

// A run is identified by the root that lane 0 would have if it were in that run.
class RunFinder {
 public:
  struct Pair {
    llvm::Value* firstRoot;
    llvm::Value* secondRoot;
    llvm::Value* inSecond;
  };

  RunFinder(Gang& gang, const AddressPattern& pattern);

  // Each adds an element for every row, and returns whether those runs cover every lane.
  llvm::Value* findOne(Values& roots);
  llvm::Value* findTwo(llvm::SmallVector<Pair>& runs, bool mustBeApart);

  // Whether the lanes keep their distances throughout a loop, so that the search comes before it.
  bool isHoisted() const { return entry_ != nullptr; }

 private:
  struct Run {
    llvm::Value* root;
    llvm::Value* others;  // The lanes that are outside the run.
    llvm::Value* hasOthers;
  };

  llvm::Value* staysUnwrapped(llvm::Value* first);
  Run takeRun(unsigned row, llvm::Value* lanes = nullptr);

  Gang& gang_;
  LaneBuilder& builder_;
  GangGeometry geometry_;
  const AddressPattern& pattern_;
  // The pattern's root is irregular_ + offset_. The offset is linear, or null.
  llvm::Value* irregular_;
  llvm::Value* offset_ = nullptr;
  const Gang::LoopEntry* entry_ = nullptr;
};

}  // namespace hostwarp::compiler
