#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/analysis/provenance.h"
#include "compiler/ir/instructions.h"
#include "compiler/ir/primitives.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;
using namespace PatternMatch;

// Math functions have a slow path for arguments of this size.
constexpr double kHugeMagnitude = 0x1p16;
// In instructions. A shorter path is no larger than the loop that it would need.
constexpr size_t kShortestPath = 40;
constexpr unsigned kDeepestCondition = 4;

bool isRarely(Value* condition, bool value, unsigned depth = 0) {
  Value* left = nullptr;
  Value* right = nullptr;
  if (depth == kDeepestCondition) return false;
  if (match(condition, m_Not(m_Value(left)))) return isRarely(left, !value, depth + 1);
  if (value ? match(condition, m_LogicalAnd(m_Value(left), m_Value(right)))
            : match(condition, m_LogicalOr(m_Value(left), m_Value(right))))
    return isRarely(left, value, depth + 1) || isRarely(right, value, depth + 1);
  CmpPredicate test;
  const APFloat* limit = nullptr;
  if (!match(condition, m_FCmp(test, m_Value(left), m_APFloat(limit)))) return false;
  // Require an fabs or a bitcast of the operand, as math functions have. That excludes code that
  // compares with a huge sentinel.
  if (!isa<Instruction>(left) ||
      (!match(left, m_FAbs(m_Value())) && none_of(left->users(), IsaPred<BitCastInst>)))
    return false;
  using enum CmpInst::Predicate;
  return limit->convertToDouble() >= kHugeMagnitude &&
         is_contained({FCMP_OGT, FCMP_OGE},
                      CmpInst::getOrderedPredicate(value ? CmpInst::Predicate(test)
                                                         : CmpInst::getInversePredicate(test)));
}

// A subgraph with one entry edge, whose exits all lead to `join`.
struct Path {
  BranchInst* guard;
  SmallVector<BasicBlock*> blocks;  // The entry comes first.
  SmallSetVector<BasicBlock*, 4> exits;
  BasicBlock* join = nullptr;
};

class RarePathFinder {
 public:
  explicit RarePathFinder(Function& function) : function_(function), dominators_(function) {}

  SmallVector<Path> run() {
    SmallVector<Path> paths;
    DenseSet<BasicBlock*> taken;
    for (BasicBlock* block : ReversePostOrderTraversal(&function_)) {
      if (taken.contains(block)) continue;
      if (std::optional<Path> path = rarePathFrom(*block)) {
        taken.insert_range(path->blocks);
        paths.push_back(std::move(*path));
      }
    }
    return paths;
  }

 private:
  std::optional<Path> rarePathFrom(BasicBlock& entry) {
    BasicBlock* before = entry.getSinglePredecessor();
    auto* guard = before ? dyn_cast<BranchInst>(before->getTerminator()) : nullptr;
    if (!guard || !guard->isConditional() || isa<PHINode>(entry.front()) ||
        !isRarely(guard->getCondition(), guard->getSuccessor(0) == &entry))
      return std::nullopt;
    Path path{guard};
    dominators_.getDescendants(&entry, path.blocks);
    size_t size = 0;
    for (BasicBlock* block : path.blocks) {
      if (succ_empty(block) || !all_of(*block, [&](Instruction& step) { return isPrivate(step); }))
        return std::nullopt;
      size += block->size();
      for (BasicBlock* next : successors(block)) {
        if (dominators_.dominates(&entry, next)) continue;
        if (path.join && path.join != next) return std::nullopt;
        path.join = next;
        path.exits.insert(block);
      }
    }
    return path.join && size >= kShortestPath ? std::optional(path) : std::nullopt;
  }

  // Whether no other thread can tell when the instruction runs.
  bool isPrivate(Instruction& instruction) {
    if (const Access access(instruction); access) {
      if (access.isOrdered()) return false;
      if (!access.value()) return true;
      if (!provenance_) provenance_.emplace(function_);
      const Value* root = provenance_->rootOf(access.address());
      return root && primitiveOf(root) == Primitive::LocalBase;
    }
    const Primitive primitive = primitiveOf(&instruction);
    if (primitive == Primitive::None) return !instruction.mayHaveSideEffects();
    return isPure(primitive) || primitive == Primitive::CheckAligned ||
           primitive == Primitive::Prefetch || primitive == Primitive::PrefetchSteps;
  }

  Function& function_;
  DominatorTree dominators_;
  std::optional<Provenance> provenance_;
};

// Gives the path one lane's operands, so that all of it is uniform.
void readFirstLane(const Path& path, IRBuilder<>& builder) {
  const SmallPtrSet<BasicBlock*, 16> inside(from_range, path.blocks);
  DenseMap<Value*, Value*> scalars;
  for (BasicBlock* block : path.blocks) {
    for (Instruction& instruction : *block) {
      for (Use& operand : instruction.operands()) {
        auto* input = dyn_cast<Instruction>(operand);
        if (!input || inside.contains(input->getParent())) continue;
        Value*& scalar = scalars[input];
        if (!scalar)
          scalar = callPrimitive(builder, Primitive::OfFirstLane, input->getType(), input);
        operand = scalar;
      }
    }
  }
}

//   turn: if (is the first lane) { the path }
//         if (was not the first lane) goto turn
void serialize(const Path& path) {
  BasicBlock* entry = path.blocks.front();
  BasicBlock* last = SplitBlockPredecessors(path.join, path.exits.getArrayRef(), ".rare");
  BasicBlock* before = entry->getSinglePredecessor();
  const auto newBlock = [&](const char* name) {
    return BasicBlock::Create(entry->getContext(), name, entry->getParent(), entry);
  };
  BasicBlock* turn = newBlock("turn");
  BasicBlock* operands = newBlock("operands");
  BasicBlock* latch = newBlock("next_turn");

  const bool isTrueEdge = path.guard->getSuccessor(0) == entry;
  MDBuilder weights(entry->getContext());
  path.guard->setMetadata(LLVMContext::MD_prof, isTrueEdge ? weights.createUnlikelyBranchWeights()
                                                           : weights.createLikelyBranchWeights());
  before->getTerminator()->replaceSuccessorWith(entry, turn);

  IRBuilder<> builder(turn);
  Value* isFirst = callPrimitive(builder, Primitive::IsFirstLane, builder.getInt1Ty());
  builder.CreateCondBr(isFirst, operands, latch);
  builder.SetInsertPoint(operands);
  readFirstLane(path, builder);
  builder.CreateBr(entry);

  last->getTerminator()->setSuccessor(0, latch);
  builder.SetInsertPoint(latch);
  for (PHINode& phi : path.join->phis()) {
    PHINode* result = builder.CreatePHI(phi.getType(), 2);
    result->addIncoming(phi.removeIncomingValue(last, /*DeletePHIIfEmpty=*/false), last);
    result->addIncoming(Constant::getNullValue(phi.getType()), turn);
    phi.addIncoming(result, latch);
  }
  builder.CreateCondBr(isFirst, path.join, turn);
}

}  // namespace

void serializeRarePaths(KernelIr& kernel) {
  for (const Path& path : RarePathFinder(kernel.function).run()) serialize(path);
}

}  // namespace hostwarp::compiler
