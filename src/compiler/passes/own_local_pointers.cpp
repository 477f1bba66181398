#include <llvm/IR/IRBuilder.h>

#include "compiler/analysis/address_flow.h"
#include "compiler/ir/instructions.h"
#include "compiler/ir/primitives.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {

using namespace llvm;

// See layOutLocals for where each thread's arrays are.
void ownLocalPointers(KernelIr& kernel) {
  if (kernel.plainLocalBytes == 0 || kernel.usesStack) return;
  const AddressFlow flow(kernel.function, [](const Instruction& instruction) {
    return primitiveOf(&instruction) == Primitive::LocalBase;
  });
  if (!flow.leavesItsMemory) return;
  for (Instruction* instruction : instructionsOf(kernel.function)) {
    const Access access(*instruction);
    if (!access || access.isShared() || !flow.indirect.contains(access.address())) continue;
    // An interleaved array's address never escapes, so only the index can be indirect.
    if (instruction->hasMetadata(kInterleavedMark)) continue;
    IRBuilder<> builder(instruction);
    Type *i32 = builder.getInt32Ty(), *i64 = builder.getInt64Ty();
    Value* warpBytes = builder.getInt32(abi::kWarpSize * kernel.localBytes);
    Value* laneBytes = builder.getInt32(kernel.plainLocalBytes);
    Value* base = callPrimitive(builder, Primitive::LocalBase, i64);
    Value* distance = builder.CreateSub(access.address(), base);
    Value* offset = builder.CreateURem(
        builder.CreateURem(builder.CreateTrunc(distance, i32), warpBytes), laneBytes);
    Value* thread = callPrimitive(builder, Primitive::Thread, i32);
    Value* ofWarp =
        builder.CreateMul(builder.CreateLShr(thread, Log2_32(abi::kWarpSize)), warpBytes);
    Value* ofLane = builder.CreateMul(builder.CreateAnd(thread, abi::kWarpSize - 1), laneBytes);
    Value* own = builder.CreateAdd(builder.CreateAdd(ofWarp, ofLane), offset);
    Value* isLocal =
        builder.CreateICmpULT(distance, callPrimitive(builder, Primitive::LocalBytes, i64));
    Value* address = builder.CreateSelect(
        isLocal, builder.CreateAdd(base, builder.CreateZExt(own, i64)), access.address());
    instruction->setOperand(access.pointerIndex,
                            builder.CreateIntToPtr(address, builder.getPtrTy()));
  }
}

}  // namespace hostwarp::compiler
