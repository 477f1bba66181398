#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>

#include "compiler/ir/instructions.h"
#include "compiler/ir/primitives.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

struct LocalArray {
  AllocaInst* alloca;
  uint64_t bytes;
  // For an interleaved array: its accesses, and the unit in which lanes alternate.
  SmallVector<Instruction*> accesses;
  uint64_t word = 0;
  uint64_t offset = 0;
};

// Collects the array's accesses, and fails if its address has any other use. On success the program
// cannot observe where the array is, so its address may be taken as 0.
bool findAccesses(LocalArray& array) {
  SetVector<Value*> derived;
  derived.insert(array.alloca);
  for (size_t index = 0; index < derived.size(); ++index) {
    for (const Use& use : derived[index]->uses()) {
      auto* user = cast<Instruction>(use.getUser());
      if (const Access access(*user); access) {
        if (use.getOperandNo() != access.pointerIndex || access.isUpdate()) return false;
        array.accesses.push_back(user);
      } else {
        derived.insert(user);
      }
    }
  }
  const auto isDerived = [&](Value* value) {
    return derived.contains(value) || isa<UndefValue>(value);
  };
  return all_of(drop_begin(derived), [&](Value* value) {
    auto* instruction = cast<Instruction>(value);
    switch (instruction->getOpcode()) {
      case Instruction::PtrToInt:
      case Instruction::IntToPtr:
      case Instruction::PHI:
        return all_of(instruction->operands(), isDerived);
      case Instruction::Select:
        return all_of(drop_begin(instruction->operands()), isDerived);
      case Instruction::Add:
      case Instruction::Or:
        return count_if(instruction->operands(), isDerived) == 1;
      case Instruction::Sub:
        return !isDerived(instruction->getOperand(1));
      default:
        return false;
    }
  });
}

// The widest unit that some access uses whole, or 0 if an access could straddle two.
uint64_t chooseWord(const LocalArray& array) {
  uint64_t word = 0;
  for (Instruction* instruction : array.accesses) {
    const Access access(*instruction);
    const uint64_t bytes = instruction->getDataLayout().getTypeStoreSize(access.componentType());
    if (!isPowerOf2_64(bytes) || access.alignment.value() < bytes) return 0;
    word = std::max(word, bytes);
  }
  return word;
}

// Word w of lane l is at start + (32 w + l) * word; `start` already includes the lane.
void interleave(const LocalArray& array, Value* start) {
  for (Instruction* whole : array.accesses) {
    const Access access(*whole);
    IRBuilder<> builder(whole);
    Type* type = access.componentType();
    const uint64_t bytes = whole->getDataLayout().getTypeStoreSize(type);
    const bool isVector = access.type->isVectorTy();
    Value* loaded = PoisonValue::get(access.type);
    for (unsigned index = 0; index < access.components(); ++index) {
      Value* offset =
          builder.CreateAdd(builder.CreatePtrToInt(access.address(), builder.getInt64Ty()),
                            builder.getInt64(index * bytes));
      Value* within = builder.CreateAnd(offset, array.word - 1);
      Value* spread = bytes == array.word
                          ? builder.CreateMul(offset, builder.getInt64(abi::kWarpSize))
                          : builder.CreateAdd(builder.CreateMul(builder.CreateSub(offset, within),
                                                                builder.getInt64(abi::kWarpSize)),
                                              within);
      if (index == 0 && access.alignment > 1) {
        callPrimitive(builder, Primitive::CheckAligned, builder.getVoidTy(),
                      {offset, builder.getInt32(access.alignment.value())});
      }
      Value* pointer = builder.CreateIntToPtr(builder.CreateAdd(start, spread), builder.getPtrTy());
      Instruction* part = nullptr;
      if (isa<StoreInst>(whole)) {
        Value* value = whole->getOperand(0);
        part = builder.CreateAlignedStore(
            isVector ? builder.CreateExtractElement(value, index) : value, pointer, Align(1));
      } else {
        part = builder.CreateAlignedLoad(type, pointer, Align(1));
        loaded = isVector ? builder.CreateInsertElement(loaded, part, index) : part;
      }
      part->setMetadata(kInterleavedMark, MDNode::get(whole->getContext(), {}));
    }
    if (isa<LoadInst>(whole)) whole->replaceAllUsesWith(loaded);
    whole->eraseFromParent();
  }
}

}  // namespace

// Each warp has the plain arrays of its 32 lanes, one lane after another, and then the interleaved.
void layOutLocals(KernelIr& kernel) {
  SmallVector<LocalArray> arrays;
  uint64_t plainBytes = 0;
  uint64_t interleavedBytes = 0;
  Align alignment(16);
  for (AllocaInst* alloca : instructionsOf<AllocaInst>(kernel.function)) {
    LocalArray& array =
        arrays.emplace_back(alloca, *alloca->getAllocationSize(kernel.function.getDataLayout()));
    if (kernel.variant.block.volume() != 1 && findAccesses(array)) array.word = chooseWord(array);
    uint64_t& used = array.word ? interleavedBytes : plainBytes;
    array.offset = alignTo(used, std::max(alloca->getAlign().value(), array.word));
    used = array.offset + alignTo(array.bytes, std::max<uint64_t>(array.word, 1));
    alignment = std::max(alignment, alloca->getAlign());
  }
  if (arrays.empty()) return;
  plainBytes = alignTo(plainBytes, alignment);
  // Lanes a large power of two apart would all fall in one set of the cache.
  if (plainBytes && plainBytes % (4 * kCacheLine) == 0)
    plainBytes += alignTo(kCacheLine, alignment);
  kernel.plainLocalBytes = plainBytes;
  kernel.localBytes = plainBytes + alignTo(interleavedBytes, alignment);

  IRBuilder<> builder(kernel.function.getContext());
  builder.SetInsertPoint(kernel.function.getEntryBlock().begin());
  Type* i64 = builder.getInt64Ty();
  const auto times = [&](Value* value, uint64_t factor) {
    return builder.CreateMul(builder.CreateZExt(value, i64), builder.getInt64(factor));
  };
  Value* thread = callPrimitive(builder, Primitive::Thread, builder.getInt32Ty());
  Value* lane = builder.CreateAnd(thread, abi::kWarpSize - 1);
  Value* warpStart =
      builder.CreateAdd(callPrimitive(builder, Primitive::LocalBase, i64),
                        times(builder.CreateAnd(thread, ~(abi::kWarpSize - 1)), kernel.localBytes));
  for (const LocalArray& array : arrays) {
    const uint64_t offset =
        array.word ? (plainBytes + array.offset) * abi::kWarpSize : array.offset;
    Value* start = builder.CreateAdd(
        builder.CreateAdd(warpStart, times(lane, array.word ? array.word : plainBytes)),
        builder.getInt64(offset));
    if (array.word) interleave(array, start);
    Value* address = array.word ? builder.getInt64(0) : start;
    for (User* user : array.alloca->users()) {
      if (isa<PtrToIntInst>(user)) user->replaceAllUsesWith(address);
    }
    array.alloca->replaceAllUsesWith(builder.CreateIntToPtr(address, builder.getPtrTy()));
  }
  for (const LocalArray& array : arrays) array.alloca->eraseFromParent();
}

}  // namespace hostwarp::compiler
