// An IR builder that knows about vectors of lanes.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler/analysis/shape.h"
#include "compiler/cpu/processor.h"

namespace hostwarp::compiler {

using Values = llvm::SmallVector<llvm::Value*, 4>;

class LaneBuilder : public llvm::IRBuilder<> {
 public:
  LaneBuilder(llvm::Function& function, GangGeometry geometry, VectorUnit unit);

  const GangGeometry geometry;
  const VectorUnit unit;

  // Widened code holds the kernel's pointers as integers, so these map pointer types to those.
  llvm::Type* scalarType(llvm::Type* type);
  llvm::FixedVectorType* vectorType(llvm::Type* type);

  // ---- Vectors ----

  llvm::Value* splat(llvm::Value* scalar) { return CreateVectorSplat(geometry.width, scalar); }
  // 0, stride, 2 stride and so on, for one row.
  llvm::Constant* steps(llvm::Type* type, int64_t stride) const;
  llvm::Value* rowOf(llvm::Value* vector, unsigned row);
  llvm::Value* joinRows(llvm::ArrayRef<llvm::Value*> rows);
  // Fixes a value for each undefined lane. A constant stays a constant.
  llvm::Value* freeze(llvm::Value* value);

  // ---- Masks: vectors of i1, for a gang or a row ----

  llvm::Constant* allLanes() { return llvm::Constant::getAllOnesValue(vectorType(getInt1Ty())); }
  llvm::Value* bits(llvm::Value* mask);
  llvm::Value* maskFrom(llvm::Value* bits);
  llvm::Value* any(llvm::Value* mask) { return CreateIsNotNull(bits(mask)); }
  llvm::Value* all(llvm::Value* mask) {
    llvm::Value* set = bits(mask);
    return CreateICmpEQ(set, llvm::Constant::getAllOnesValue(set->getType()));
  }
  llvm::Value* both(llvm::Value* mask, llvm::Value* other);
  llvm::Value* blend(llvm::Value* mask, llvm::Value* chosen, llvm::Value* other);
  // As i32. Lane 0 if the mask is empty.
  llvm::Value* firstLane(llvm::Value* mask);
  static bool isKnownFull(llvm::Value* mask);
  // Known to have so few lanes that they are best taken one by one.
  bool isSparse(llvm::Value* mask);

  // ---- Control ----

  llvm::BasicBlock* newBlock(const llvm::Twine& name = "");
  llvm::AllocaInst* newVariable(llvm::Type* type);

  // A select that folds a known condition.
  llvm::Value* pick(llvm::Value* condition, llvm::Value* chosen, llvm::Value* other);

  // Emits an if-else whose true side is likely, and merges the two sides' values with phis.
  Values choose(llvm::Value* condition, llvm::function_ref<Values()> usual,
                llvm::function_ref<Values()> rare);

  // Runs `body` for first, first + 1 and so on up to `end`, at least once.
  void repeat(llvm::Value* first, llvm::Value* end, llvm::function_ref<void(llvm::Value*)> body);

  // Runs `body` for each lane of a mask that is not empty, in order, on that lane's element of each
  // input. Returns a vector for each type of result. Within each group of `reversed` lanes, the
  // order is from last to first.
  using LaneBody =
      llvm::function_ref<Values(llvm::Value* lane, llvm::ArrayRef<llvm::Value*> inputs)>;
  Values forEachLane(llvm::Value* mask, llvm::ArrayRef<llvm::Value*> inputs,
                     llvm::ArrayRef<llvm::Type*> results, LaneBody body, unsigned reversed = 1);

  // Stack memory for a vector of any type. forEachLane takes one for each input and result.
  llvm::Value* scratch(unsigned number);

  // The element type, rounded up so that each lane of a stored vector is addressable.
  llvm::Type* storedType(llvm::Type* type);

 private:
  Values forKnownLanes(const llvm::APInt& lanes, llvm::ArrayRef<llvm::Value*> inputs,
                       llvm::ArrayRef<llvm::Type*> results, LaneBody body, unsigned reversed);

  void visitLanes(llvm::Value* mask, unsigned reversed,
                  llvm::function_ref<void(llvm::Value*)> visit);

  llvm::Function& function_;
  bool isOnRarePath_ = false;
  llvm::SmallVector<llvm::Value*> scratch_;
};

}  // namespace hostwarp::compiler
