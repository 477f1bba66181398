#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/ir/instructions.h"
#include "compiler/ir/llvm_passes.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/tiles.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;
using namespace PatternMatch;
using abi::TileOperation;

// The load that the inputs are the words of, if it has no other use.
LoadInst* loadOf(CallInst& spread) {
  LoadInst* load = nullptr;
  for (const auto [index, input] : enumerate(inputsOf(spread))) {
    Value* whole = input;
    if (!input->hasOneUse()) return nullptr;
    if (!isa<LoadInst>(input) &&
        !match(input.get(), m_ExtractElt(m_Value(whole), m_SpecificInt(index))))
      return nullptr;
    if (index == 0) load = dyn_cast<LoadInst>(whole);
    if (whole != load) return nullptr;
  }
  return load->hasNUses(operationOf(spread).words) ? load : nullptr;
}

// The store that the results are the words of, if they have no other use.
StoreInst* storeOf(CallInst& collect) {
  const SmallVector<CallInst*> results = resultsOf(collect);
  if (!all_of(results, [](CallInst* result) { return result && result->hasOneUse(); }))
    return nullptr;
  StoreInst* store = onlyStoreOf(results.front());
  if (!store) return nullptr;
  Value* whole = store->getValueOperand();
  for (const auto [index, result] : enumerate(results)) {
    if (result != (whole->getType()->isVectorTy() ? findScalarElement(whole, index) : whole))
      return nullptr;
  }
  return store;
}

bool areNeighbours(const Instruction& first, const Instruction& second) {
  if (first.getParent() != second.getParent()) return false;
  return std::none_of(
      std::next(first.getIterator()), second.getIterator(), [](const Instruction& between) {
        const Primitive primitive = primitiveOf(&between);
        // These touch no memory of the kernel's, and no other thread runs during them.
        const bool isHarmless =
            primitive == Primitive::Observe || primitive == Primitive::ObserveUnlessBelow ||
            primitive == Primitive::CheckAligned || primitive == Primitive::Tile;
        return between.mayReadOrWriteMemory() && !isHarmless;
      });
}

void fuse(CallInst& tile, const Access& access, bool spreads) {
  TileOperation operation = operationOf(tile);
  operation.flags |= access.isShared() ? TileOperation::kInShared : TileOperation::kInGeneric;
  IRBuilder<> builder(spreads ? &tile : access.instruction);
  SmallVector<Value*> operands{tile.getArgOperand(0), encode(tile.getContext(), operation)};
  if (!spreads) append_range(operands, inputsOf(tile));
  Type* addressType = tile.getDataLayout().getIntPtrType(access.pointer()->getType());
  callPrimitive(
      builder, Primitive::WriteTileRegister, builder.getVoidTy(),
      {builder.getInt32(0), builder.CreateBitOrPointerCast(access.address(), addressType)});
  CallInst* fused = callPrimitive(builder, Primitive::Tile, tile.getType(), operands);
  // A tile fused with a store has no results, and their remaining users are dead.
  replace(&tile, spreads ? static_cast<Value*>(fused) : builder.getInt32(0));
  if (!spreads) access.instruction->eraseFromParent();
}

}  // namespace

void fuseTileAccesses(KernelIr& kernel) {
  const SmallVector<CallInst*> tiles = callsTo(kernel.function, Primitive::Tile);
  for (CallInst* tile : tiles) {
    const TileOperation operation = operationOf(*tile);
    if (operation.multiplies() || operation.has(TileOperation::kOnTaints)) continue;
    const bool spreads = operation.kind == TileOperation::kSpread;
    Instruction* found = spreads ? static_cast<Instruction*>(loadOf(*tile)) : storeOf(*tile);
    if (!found) continue;
    const Access access(*found);
    const bool isDirect = access.isShared() || !kernel.variant.registeredMemory;
    if (isDirect && !access.isOrdered() && access.bytes() == size_t{4} * operation.words &&
        (spreads ? areNeighbours(*found, *tile) : areNeighbours(*tile, *found)))
      fuse(*tile, access, spreads);
  }
  if (!tiles.empty()) removeDeadCode(kernel.function);
}

}  // namespace hostwarp::compiler
