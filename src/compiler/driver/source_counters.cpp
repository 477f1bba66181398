#include "compiler/driver/source_counters.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Path.h>

#include "compiler/ir/primitives.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

coverage::Place placeIn(const DILocalScope& scope, uint32_t line, uint32_t column) {
  SmallString<128> path(scope.getFilename());
  sys::path::make_absolute(scope.getDirectory(), path);
  const DISubprogram& function = *scope.getSubprogram();
  const StringRef name =
      function.getLinkageName().empty() ? function.getName() : function.getLinkageName();
  return {name.str(), std::string(path), line, column};
}

coverage::InlineStack stackOf(const DILocation* location) {
  coverage::InlineStack stack;
  for (; location; location = location->getInlinedAt())
    stack.insert(stack.begin(),
                 placeIn(*location->getScope(), location->getLine(), location->getColumn()));
  return stack;
}

// The number of the successor that a thread goes to.
Value* wayTaken(Instruction& branch, IRBuilder<>& builder) {
  auto* choice = dyn_cast<SwitchInst>(&branch);
  if (!choice) return builder.CreateNot(cast<BranchInst>(branch).getCondition());
  Value* way = builder.getInt32(0);
  for (const auto& each : choice->cases()) {
    way = builder.CreateSelect(builder.CreateICmpEQ(choice->getCondition(), each.getCaseValue()),
                               builder.getInt32(each.getSuccessorIndex()), way);
  }
  return way;
}

class FunctionCounter {
 public:
  FunctionCounter(Function& function, coverage::MapBuilder& map)
      : map_(map), builder_(function.getContext()) {
    const DISubprogram& scope = *function.getSubprogram();
    // The name comes from the debug information, since linking renames file-local functions.
    const coverage::Place start = placeIn(scope, scope.getLine(), 0);
    map_.startFunction(start.function);
    BasicBlock& entry = function.getEntryBlock();
    map_.addLine({start}, counters_[&entry] =
                              countAt(*entry.getFirstNonPHIOrDbgOrAlloca(), map_.newCounter()));
    for (BasicBlock* block : ReversePostOrderTraversal(&function)) add(*block);
  }

 private:
  void count(uint32_t first, Value* way) {
    callPrimitive(builder_, Primitive::Count, builder_.getVoidTy(),
                  {builder_.getInt32(first), way});
  }

  uint32_t countAt(Instruction& instruction, uint32_t counter) {
    builder_.SetInsertPoint(&instruction);
    count(counter, builder_.getFalse());
    return counter;
  }

  void add(BasicBlock& block) {
    std::optional<uint32_t> current;  // The counter of the threads that reach this point.
    if (const auto known = counters_.find(&block); known != counters_.end())
      current = known->second;
    const DILocation* last = nullptr;
    const bool isAlone = all_of(drop_end(block), [](const Instruction& instruction) {
      return primitiveOf(&instruction) == Primitive::Count;
    });
    for (Instruction& instruction : make_range(block.getFirstNonPHIOrDbgOrAlloca(), block.end())) {
      const DILocation* location = instruction.getDebugLoc();
      const auto* jump = dyn_cast<BranchInst>(&instruction);
      // A jump often has the line of the statement that it goes to.
      const bool isCode = location && primitiveOf(&instruction) != Primitive::Count &&
                          !isa<UnreachableInst>(instruction) &&
                          !(jump && jump->isUnconditional() && !isAlone);
      if (isCode && location != std::exchange(last, location)) {
        if (!current) current = countAt(instruction, map_.newCounter());
        map_.addLine(stackOf(location), *current);
      }
    }

    if (block.getTerminator()->getNumSuccessors() > 1) addBranch(*block.getTerminator(), current);
  }

  // `arrivals`, if set, counts the threads at the start of the branch's block.
  void addBranch(Instruction& branch, std::optional<uint32_t> arrivals) {
    const uint32_t first = map_.addBranch(stackOf(branch.getDebugLoc()), branch.getNumSuccessors());
    SmallVector<uint32_t> joining;  // The ways whose blocks have other predecessors too.
    for (const auto [way, next] : enumerate(successors(&branch))) {
      if (next->getSinglePredecessor())
        counters_[next] = first + way;
      else
        joining.push_back(way);
    }
    if (isa<SwitchInst>(branch) || joining.size() == 2) {
      builder_.SetInsertPoint(&branch);
      return count(first, wayTaken(branch, builder_));
    }
    for (const auto [way, next] : enumerate(successors(&branch)))
      if (!is_contained(joining, way)) countAt(*next->getFirstInsertionPt(), first + way);
    if (joining.empty()) return;
    const bool mayHaveEnded = any_of(*branch.getParent(), [](const Instruction& instruction) {
      return instruction.mayReadOrWriteMemory() && primitiveOf(&instruction) != Primitive::Count;
    });
    if (!arrivals || mayHaveEnded) arrivals = countAt(branch, map_.newCounter());
    map_.addRest({first + joining.front(), *arrivals, first + !joining.front()});
  }

  coverage::MapBuilder& map_;
  IRBuilder<> builder_;
  DenseMap<BasicBlock*, uint32_t> counters_;  // Of the blocks that need none of their own.
};

}  // namespace

void addSourceCounters(Module& module, coverage::MapBuilder& map) {
  for (Function& function : module)
    if (!function.isDeclaration() && function.getSubprogram()) FunctionCounter(function, map);
}

}  // namespace hostwarp::compiler
