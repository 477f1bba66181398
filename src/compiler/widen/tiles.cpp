#include "compiler/widen/tiles.h"

#include <llvm/IR/Module.h>

#include "compiler/ir/primitives.h"
#include "compiler/ir/tiles.h"
#include "compiler/widen/frame.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

constexpr Align kAlignment = Align::Constant<4>();

// As abi::TileInstruction.
GlobalVariable* describe(LaneBuilder& builder, const abi::TileOperation& operation,
                         Constant* numbers) {
  const unsigned outputs = outputCountOf(operation);
  Constant* value = ConstantStruct::getAnon(
      {encode(builder.getContext(), operation), builder.getInt16(outputs),
       builder.getInt16(numbers->getType()->getArrayNumElements() - outputs), numbers},
      /*Packed=*/true);
  auto* instruction = new GlobalVariable(*builder.GetInsertBlock()->getModule(), value->getType(),
                                         true, GlobalValue::PrivateLinkage, value);
  instruction->setAlignment(Align::Of<abi::TileInstruction>());
  return instruction;
}

}  // namespace

Value* readTileRegister(Gang& gang, const CallInst& call) {
  return gang.builder.CreateAlignedLoad(gang.builder.vectorType(call.getType()),
                                        gang.frame.tileRegister(gang, constantOperand(call, 0)),
                                        kAlignment);
}

void writeTileRegister(Gang& gang, const CallInst& call) {
  LaneBuilder& builder = gang.builder;
  Value* place = gang.frame.tileRegister(gang, constantOperand(call, 0));
  Value* vector = gang.vectorOf(call.getArgOperand(1));
  // The other lanes may still need what they have there.
  if (gang.hasLanesElsewhere)
    vector = builder.blend(gang.mask, vector,
                           builder.CreateAlignedLoad(vector->getType(), place, kAlignment));
  builder.CreateAlignedStore(vector, place, kAlignment);
}

void runTile(Gang& gang, const CallInst& call) {
  const abi::TileOperation operation = operationOf(call);
  Value* base = operation.has(abi::TileOperation::kInShared)
                    ? gang.environment.ofBlock(offsetof(abi::Block, shared))
                    : gang.environment.ofLaunch(offsetof(abi::Launch, hostOffset));
  callTileRoutine(gang, operation, cast<Constant>(call.getArgOperand(kFirstTileInput)),
                  gang.frame.tileRegister(gang, 0), base);
}

void callTileRoutine(Gang& gang, const abi::TileOperation& operation, Constant* numbers,
                     Value* registers, Value* base) {
  LaneBuilder& builder = gang.builder;
  gang.environment.callEngine(
      offsetof(abi::Block, tileRoutines) +
          sizeof(abi::TileRoutine) * abi::vectorUnitOf(builder.unit.bits),
      builder.getVoidTy(),
      {describe(builder, operation, numbers), registers, gang.laneBits(gang.mask), base});
}

}  // namespace hostwarp::compiler
