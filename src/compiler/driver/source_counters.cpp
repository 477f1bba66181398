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

coverage::Stack stackOf(const DILocation* location) {
  coverage::Stack stack;
  for (; location; location = location->getInlinedAt())
    stack.insert(stack.begin(),
                 placeIn(*location->getScope(), location->getLine(), location->getColumn()));
  return stack;
}

// For each successor, whether a thread goes there. Empty if there is no choice.
SmallVector<Value*> waysOf(Instruction& terminator, IRBuilder<>& builder) {
  if (auto* branch = dyn_cast<BranchInst>(&terminator); branch && branch->isConditional())
    return {branch->getCondition(), builder.CreateNot(branch->getCondition())};
  auto* choice = dyn_cast<SwitchInst>(&terminator);
  if (!choice || choice->getNumCases() == 0) return {};
  SmallVector<Value*> ways(1);
  for (const auto& each : choice->cases())
    ways.push_back(builder.CreateICmpEQ(choice->getCondition(), each.getCaseValue()));
  ways.front() = builder.CreateNot(builder.CreateOr(ArrayRef(ways).drop_front()));
  return ways;
}

class FunctionCounter {
 public:
  FunctionCounter(Function& function, coverage::MapBuilder& map)
      : map_(map), builder_(function.getContext()) {
    const DISubprogram& scope = *function.getSubprogram();
    // Linking renames file-local functions, but not this.
    const coverage::Place start = placeIn(scope, scope.getLine(), 0);
    map_.startFunction(start.function);
    BasicBlock& entry = function.getEntryBlock();
    map_.addLine({start}, counters_[&entry] = newCounterAt(*entry.getFirstNonPHIOrDbgOrAlloca()));
    for (BasicBlock* block : ReversePostOrderTraversal(&function)) add(*block);
  }

 private:
  void count(uint32_t counter, Value* counts) {
    callPrimitive(builder_, Primitive::Count, builder_.getVoidTy(),
                  {builder_.getInt32(counter), counts});
  }

  uint32_t newCounterAt(Instruction& instruction) {
    const uint32_t counter = map_.newCounter();
    builder_.SetInsertPoint(&instruction);
    count(counter, builder_.getTrue());
    return counter;
  }

  void add(BasicBlock& block) {
    std::optional<uint32_t> current;  // It has counted the threads that get here.
    if (const auto known = counters_.find(&block); known != counters_.end())
      current = known->second;
    const DILocation* last = nullptr;
    for (Instruction& instruction : make_range(block.getFirstNonPHIOrDbgOrAlloca(), block.end())) {
      const DILocation* location = instruction.getDebugLoc();
      const auto* jump = dyn_cast<BranchInst>(&instruction);
      // A jump often has the line of the statement that it goes to.
      const bool isCode = location && primitiveOf(&instruction) != Primitive::Count &&
                          !isa<UnreachableInst>(instruction) &&
                          !(jump && jump->isUnconditional() && block.size() > 1);
      if (isCode && location != std::exchange(last, location)) {
        if (!current) current = newCounterAt(instruction);
        map_.addLine(stackOf(location), *current);
      }
    }

    Instruction& terminator = *block.getTerminator();
    builder_.SetInsertPoint(&terminator);
    const SmallVector<Value*> ways = waysOf(terminator, builder_);
    const uint32_t first =
        ways.empty() ? 0 : map_.addBranch(stackOf(terminator.getDebugLoc()), ways.size());
    for (const auto [way, isTaken] : enumerate(ways)) {
      count(first + way, isTaken);
      if (BasicBlock* next = terminator.getSuccessor(way); next->getSinglePredecessor())
        counters_[next] = first + way;
    }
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
