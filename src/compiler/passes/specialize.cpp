#include <array>

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/IRBuilder.h>

#include "compiler/ir/instructions.h"
#include "compiler/ir/primitives.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

constexpr uint64_t kMaxGridX = (1U << 31) - 1;
constexpr uint64_t kMaxGridYZ = 65535;

class Specializer {
 public:
  explicit Specializer(const KernelIr& kernel)
      : variant_(kernel.variant),
        extents_{variant_.block.x, variant_.block.y, variant_.block.z},
        builder_(kernel.function.getContext()) {}

  // Null if the call stays.
  Value* valueOf(CallInst& call) {
    builder_.SetInsertPoint(&call);
    switch (primitiveOf(&call)) {
      case Primitive::Thread:
        return thread();
      case Primitive::Lane:
        return withRange(callPrimitive(builder_, Primitive::Lane, builder_.getInt32Ty()), 0,
                         abi::kWarpSize - 1);
      case Primitive::ThreadIndex:
        return byAxis(call, [&](unsigned axis) { return threadIndex(axis); });
      case Primitive::BlockSize:
        return byAxis(call, [&](unsigned axis) { return blockSize(axis); });
      case Primitive::BlockIndex:
        return byAxis(call, [&](unsigned axis) {
          return ranged(Primitive::BlockIndex, axis, 0, largestGrid(axis) - 1);
        });
      case Primitive::GridSize:
        return byAxis(call, [&](unsigned axis) {
          return ranged(Primitive::GridSize, axis, 1, largestGrid(axis));
        });
      case Primitive::ClusterSize:
        return byAxis(call, [&](unsigned axis) -> Value* {
          if (!variant_.clustered) return builder_.getInt32(1);
          return ranged(Primitive::ClusterSize, axis, 1, abi::kMaxClusterBlocks);
        });
      case Primitive::ClusterRank:
        return variant_.clustered ? nullptr : builder_.getInt32(0);
      default:
        return nullptr;
    }
  }

 private:
  // The axis may not have been folded to a constant yet.
  template <class Make>
  Value* byAxis(CallInst& call, Make make) {
    Value* axis = call.getArgOperand(0);
    if (isa<ConstantInt>(axis)) return make(constantOperand(call, 0));
    Value* value = make(0);
    for (const unsigned other : {1, 2}) {
      value = builder_.CreateSelect(builder_.CreateICmpEQ(axis, builder_.getInt32(other)),
                                    make(other), value);
    }
    return value;
  }

  static CallInst* withRange(CallInst* call, uint64_t least, uint64_t most) {
    call->addRangeRetAttr(ConstantRange(APInt(32, least), APInt(32, most + 1)));
    return call;
  }

  Value* ranged(Primitive primitive, unsigned axis, uint64_t least, uint64_t most) {
    return withRange(
        callPrimitive(builder_, primitive, builder_.getInt32Ty(), builder_.getInt32(axis)), least,
        most);
  }

  uint64_t largestGrid(unsigned axis) const {
    if (axis > 0) return kMaxGridYZ;
    return variant_.hugeGrid ? kMaxGridX : abi::kOrdinaryGridThreads / std::max(extents_[0], 1U);
  }

  Value* thread() {
    const uint64_t threads = variant_.block.volume();
    return withRange(callPrimitive(builder_, Primitive::Thread, builder_.getInt32Ty()), 0,
                     (threads ? threads : abi::kMaxBlockThreads) - 1);
  }

  Value* blockSize(unsigned axis) {
    if (extents_[axis]) return builder_.getInt32(extents_[axis]);
    return ranged(Primitive::BlockSize, axis, 1, abi::kMaxBlockThreads);
  }

  Value* threadIndex(unsigned axis) {
    if (extents_[axis] == 1) return builder_.getInt32(0);
    Value* index = thread();
    for (unsigned inner = 0; inner < axis; ++inner) {
      index = builder_.CreateUDiv(index, blockSize(inner));
    }
    const bool isOutermost =
        all_of(ArrayRef(extents_).drop_front(axis + 1), [](unsigned size) { return size == 1; });
    return isOutermost ? index : builder_.CreateURem(index, blockSize(axis));
  }

  const abi::Variant& variant_;
  std::array<unsigned, 3> extents_;
  IRBuilder<> builder_;
};

void foldStrides(Function& function, const abi::Strides& strides) {
  const DataLayout& layout = function.getDataLayout();
  for (LoadInst* load : instructionsOf<LoadInst>(function)) {
    int64_t offset = 0;
    const Value* base = GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset, layout);
    if (primitiveOf(base) != Primitive::Parameters || !load->getType()->isIntegerTy()) continue;
    const auto* known = find_if(strides.list, [&](const abi::Stride& stride) {
      return stride.offset == offset && load->getType()->getIntegerBitWidth() <= 8 * stride.bytes;
    });
    if (known != std::end(strides.list))
      replace(load, ConstantInt::getSigned(load->getType(), known->value, /*ImplicitTrunc=*/true));
  }
}

}  // namespace

void specialize(KernelIr& kernel) {
  if (kernel.variant.strides != abi::Strides())
    foldStrides(kernel.function, kernel.variant.strides);
  Specializer specializer(kernel);
  for (CallInst* call : instructionsOf<CallInst>(kernel.function)) {
    if (Value* value = specializer.valueOf(*call)) replace(call, value);
  }
}

}  // namespace hostwarp::compiler
