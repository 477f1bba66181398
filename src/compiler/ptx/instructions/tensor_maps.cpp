// The instructions that edit, publish and prefetch tensor maps.
#include "abi/tensor_map.h"
#include "compiler/ptx/instructions/memory.h"

namespace hostwarp::compiler::lowering {
namespace {

using abi::TensorMap;

struct MapField {
  Modifier name;
  size_t offset, bytes;
  bool isForEachDimension = false;
  bool isStoredLessOne = false;
  uint64_t choices = 0;  // If it is given by a constant.
};

constexpr MapField kFields[] = {
    {"global_address", offsetof(TensorMap, address), 8},
    {"rank", offsetof(TensorMap, rankLessOne), 1},  // The operand is less one already.
    {"box_dim", offsetof(TensorMap, boxLessOne), 1, true, true},
    {"global_dim", offsetof(TensorMap, sizesLessOne), 4, true, true},
    {"global_stride", offsetof(TensorMap, strides), 8, true},
    {"element_stride", offsetof(TensorMap, stepsLessOne), 1, true, true},
    {"elemtype", offsetof(TensorMap, type), 1, false, false, uint64_t(abi::ElementType::Count)},
    {"interleave_layout", offsetof(TensorMap, interleave), 1, false, false,
     TensorMap::kWidestInterleave + 1},
    {"swizzle_mode", offsetof(TensorMap, swizzle), 1, false, false, TensorMap::kWidestSwizzle + 1},
    {"fill_mode", offsetof(TensorMap, fillsWithNaN), 1, false, false, 2},
};

void requireWholeMap(Op& op, size_t position) {
  if (op.literal(position) != sizeof(TensorMap)) op.fail("the size must be 128");
}

}  // namespace

void lowerMapReplace(Op& op) {
  Builder& b = op.b;
  if (op.has("swizzle_atomicity")) {
    if (op.literal(1) != 0) op.fail("swizzles of more than 16 bytes at a time are not supported");
    return;
  }
  const MapField& field =
      *llvm::find_if(kFields, [&](const MapField& one) { return op.has(one.name); });
  const uint64_t dimension = field.isForEachDimension ? op.literal(1) : 0;
  if (dimension >= TensorMap::kMostDimensions) op.fail("the dimension must be from 0 to 4");
  if (field.choices && op.literal(1) >= field.choices)
    op.fail("values above " + llvm::Twine(field.choices - 1) + " are not supported");
  Value* value = op.read(1 + field.isForEachDimension, op.types().back());
  value = b.CreateSub(value, Builder::integerLike(value, field.isStoredLessOne));
  b.CreateAlignedStore(b.resize(value, field.bytes * 8),
                       b.offset(op.address(0, op.space()), field.offset + dimension * field.bytes),
                       llvm::Align(field.bytes));
}

// Each lane moves one word.
void lowerMapPublish(Op& op) {
  Builder& b = op.b;
  requireWholeMap(op, 2);
  constexpr unsigned kWordBytes = sizeof(TensorMap) / abi::kWarpSize;
  Value* offset = b.CreateMul(b.lane(), b.getInt32(kWordBytes));
  const auto syncWarp = [&] { b.call("__hw_sync_warp", b.getVoidTy(), b.allLanes()); };
  syncWarp();
  Value* word = b.CreateAlignedLoad(
      b.getInt32Ty(), b.offset(op.address(1, StateSpace::Shared), offset), llvm::Align(kWordBytes));
  b.CreateAlignedStore(word, b.offset(op.address(0, StateSpace::Global), offset),
                       llvm::Align(kWordBytes));
  syncWarp();
  b.CreateFence(llvm::AtomicOrdering::Release, scopeOf(op));
}

// Maps are not cached here, which leaves an ordinary fence.
void lowerMapFence(Op& op) {
  if (op.has("acquire")) requireWholeMap(op, 1);
  op.b.CreateFence(orderingOf(op), scopeOf(op));
}

void lowerMapPrefetch(Op& op) {
  Builder& b = op.b;
  Value* address = b.CreatePtrToInt(op.address(0, op.space()), b.getInt32Ty());
  b.call("__hw_check_aligned", b.getVoidTy(), {address, b.getInt32(TensorMap::kAlignment)});
}

}  // namespace hostwarp::compiler::lowering
