// Tests at run time whether the lanes of each row reach memory as one or two dense runs.
#pragma once

#include "compiler/analysis/address.h"
#include "compiler/widen/gang.h"

namespace hostwarp::compiler {

// A run is known by the root that lane 0 would have if it were in that run.
class RunFinder {
 public:
  struct Pair {
    llvm::Value* firstRoot;
    llvm::Value* secondRoot;
    llvm::Value* inSecond;
  };

  RunFinder(Gang& gang, const AddressPattern& pattern)
      : gang_(gang), builder_(gang.builder), geometry_(builder_.geometry), pattern_(pattern) {}

  // Each adds an element for every row, and returns whether those runs cover every lane.
  llvm::Value* findOne(Values& roots);
  llvm::Value* findTwo(llvm::SmallVector<Pair>& runs, bool mustBeApart);

  // Of the outermost loop that leaves the root alone, where findTwo then does its work.
  const Gang::LoopEntry* entryToHoistTo() const;

 private:
  llvm::Value* staysUnwrapped(llvm::Value* first);
  llvm::Value* startsOf(unsigned row);
  std::pair<llvm::Value*, llvm::Value*> takeRun(llvm::Value* starts, llvm::Value* lanes);

  Gang& gang_;
  LaneBuilder& builder_;
  Geometry geometry_;
  const AddressPattern& pattern_;
};

}  // namespace hostwarp::compiler
