#include <deque>
#include <map>

#include <llvm/IR/IRBuilder.h>

#include "compiler/ir/instructions.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/tiles.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;
using abi::TileOperation;

constexpr unsigned kMostColumnBlocks = 32;

bool takesAnyWidth(const TileOperation& operation) {
  return operation.kind == TileOperation::kProduct && operation.sum != abi::Element::F64 &&
         !operation.has(TileOperation::kThroughHalves | TileOperation::kIsAsynchronous);
}

// Products that differ only in B and C. The merged product goes where the last one is, so no
// member's result may be used before that point.
class ProductGroup {
 public:
  bool canTake(const CallInst& product) const {
    if (members_.empty()) return true;
    const unsigned columnBlocks = operationOf(product).columnBlocks * (members_.size() + 1);
    return columnBlocks <= kMostColumnBlocks && (!firstUse_ || product.comesBefore(firstUse_));
  }

  void take(CallInst& product) {
    members_.push_back(&product);
    for (User* result : product.users()) {
      for (User* user : result->users()) {
        auto* use = cast<Instruction>(user);
        if (use->getParent() == product.getParent() && !isa<PHINode>(use) &&
            (!firstUse_ || use->comesBefore(firstUse_)))
          firstUse_ = use;
      }
    }
  }

  void merge() const {
    if (members_.size() < 2) return;
    const TileOperation one = operationOf(*members_.front());
    SmallVector<Value*> inputs;
    const auto append = [&](ArrayRef<CallInst*> products, unsigned first, unsigned end) {
      for (CallInst* product : products)
        for (unsigned index = first; index < end; ++index)
          inputs.push_back(product->getArgOperand(kFirstTileInput + index));
    };
    append(members_, 0, one.firstOfA());
    append(members_.front(), one.firstOfA(), one.firstOfB());
    append(members_, one.firstOfB(), one.metadata());
    append(members_.front(), one.metadata(), members_.front()->arg_size() - kFirstTileInput);

    TileOperation all = one;
    all.columnBlocks *= members_.size();
    IRBuilder<> builder(members_.back());
    const SmallVector<Value*> results = emitTile(builder, all, inputs);
    for (const auto [number, product] : enumerate(members_)) {
      for (const auto [index, result] : enumerate(resultsOf(*product)))
        if (result) replace(result, results[number * one.sums() + index]);
      product->eraseFromParent();
    }
  }

 private:
  SmallVector<CallInst*> members_;
  const Instruction* firstUse_ = nullptr;
};

// The operation and all of its inputs except B and C.
std::vector<Value*> keyOf(CallInst& product) {
  const TileOperation operation = operationOf(product);
  const auto inputs = inputsOf(product);
  std::vector<Value*> key{product.getArgOperand(1)};
  key.insert(key.end(), inputs.begin() + operation.firstOfA(),
             inputs.begin() + operation.firstOfB());
  key.insert(key.end(), inputs.begin() + operation.metadata(), inputs.end());
  return key;
}

}  // namespace

void mergeProducts(KernelIr& kernel) {
  for (BasicBlock& block : kernel.function) {
    // Merging only ever delays a product, so the uses that were noted come no earlier.
    std::deque<ProductGroup> groups;
    std::map<std::vector<Value*>, ProductGroup*> open;
    for (Instruction& instruction : block) {
      if (primitiveOf(&instruction) != Primitive::Tile) continue;
      auto& product = cast<CallInst>(instruction);
      if (!takesAnyWidth(operationOf(product))) continue;
      ProductGroup*& group = open[keyOf(product)];
      if (!group || !group->canTake(product)) group = &groups.emplace_back();
      group->take(product);
    }
    for (const ProductGroup& group : groups) group.merge();
  }
}

}  // namespace hostwarp::compiler
