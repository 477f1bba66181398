#include "compiler/ir/tiles.h"

#include <array>
#include <bit>

#include <llvm/IR/IRBuilder.h>

#include "compiler/ir/instructions.h"
#include "compiler/ir/primitives.h"

namespace hostwarp::compiler {

using namespace llvm;
using abi::TileOperation;
using Encoded = std::array<uint64_t, sizeof(TileOperation) / sizeof(uint64_t)>;

SmallVector<Value*> emitTile(IRBuilderBase& builder, const TileOperation& operation,
                             ArrayRef<Value*> inputs) {
  Type* word = builder.getInt32Ty();
  SmallVector<Value*> operands{builder.getInt32(~0U), encode(builder.getContext(), operation)};
  for (Value* input : inputs) operands.push_back(builder.CreateBitCast(input, word));
  Value* tile = callPrimitive(builder, Primitive::Tile, word, operands);
  SmallVector<Value*> results;
  for (unsigned index = 0; index < outputCountOf(operation); ++index)
    results.push_back(
        callPrimitive(builder, Primitive::TileResult, word, {tile, builder.getInt32(index)}));
  return results;
}

TileOperation operationOf(const CallInst& tile) {
  const uint64_t* words = cast<ConstantInt>(tile.getArgOperand(1))->getValue().getRawData();
  return std::bit_cast<TileOperation>(Encoded{words[0], words[1]});
}

Constant* encode(LLVMContext& context, const TileOperation& operation) {
  return ConstantInt::get(context, APInt(8 * sizeof operation, std::bit_cast<Encoded>(operation)));
}

unsigned outputCountOf(const TileOperation& operation) {
  if (operation.multiplies()) return operation.sums();
  return operation.kind == TileOperation::kCollect && operation.isInMemory() ? 0 : operation.words;
}

SmallVector<CallInst*> resultsOf(CallInst& tile) {
  SmallVector<CallInst*> results(outputCountOf(operationOf(tile)));
  for (User* user : to_vector(tile.users())) {
    auto* result = cast<CallInst>(user);
    CallInst*& known = results[constantOperand(*result, 1)];
    if (known) {
      known->moveAfter(&tile);
      replace(result, known);
    } else {
      known = result;
    }
  }
  return results;
}

}  // namespace hostwarp::compiler
