// The IR builder of the PTX front end.
#pragma once

#include <llvm/ADT/SmallString.h>
#include <llvm/Analysis/InstSimplifyFolder.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "abi/kernel.h"
#include "ptx/types.h"

namespace hostwarp::compiler::lowering {

using llvm::ArrayRef;
using llvm::Value;
using ptx::StateSpace;
using ptx::Type;
using ValueList = llvm::SmallVector<Value*, 4>;

// It simplifies as it builds. So an instruction is written once, for any operands, and the guards
// that constant operands do not need never appear.
class Builder : public llvm::IRBuilder<llvm::InstSimplifyFolder> {
 public:
  explicit Builder(llvm::Module& module)
      : IRBuilder(module.getContext(), llvm::InstSimplifyFolder(module.getDataLayout())),
        module_(module) {}

  llvm::Module& module() const { return module_; }

  // Only f32 and f64 are floats. The other formats are integers that hold their bits.
  llvm::Type* typeOf(Type type) {
    if (type == Type::F32) return getFloatTy();
    if (type == Type::F64) return getDoubleTy();
    return getIntNTy(ptx::bitsOf(type));
  }

  static unsigned widthOf(const Value* value) { return value->getType()->getScalarSizeInBits(); }
  static llvm::Constant* integerLike(const Value* model, uint64_t value) {
    return llvm::ConstantInt::get(model->getType(),
                                  llvm::APInt(64, value).sextOrTrunc(widthOf(model)));
  }
  static llvm::Constant* floatLike(const Value* model, double value) {
    return llvm::ConstantFP::get(model->getType(), value);
  }

  Value* bitsOf(Value* value) { return CreateBitCast(value, getIntNTy(widthOf(value))); }
  Value* resize(Value* value, unsigned bits, bool isSigned = false) {
    return CreateIntCast(value, getIntNTy(bits), isSigned);
  }
  Value* bitField(Value* value, unsigned position, unsigned bits) {
    return resize(CreateLShr(value, position), bits);
  }
  // Like bitField, but extends the field to the width of the whole value.
  Value* extendedField(Value* value, unsigned position, unsigned bits, bool isSigned) {
    const unsigned width = widthOf(value);
    if (isSigned) return CreateAShr(CreateShl(value, width - position - bits), width - bits);
    return CreateAnd(CreateLShr(value, position), llvm::APInt::getLowBitsSet(width, bits));
  }

  // The lanes of a packed value, lowest first.
  ValueList split(Value* packed, unsigned laneBits) {
    if (widthOf(packed) == laneBits) return {packed};
    ValueList lanes;
    for (unsigned position = 0; position < widthOf(packed); position += laneBits)
      lanes.push_back(bitField(bitsOf(packed), position, laneBits));
    return lanes;
  }
  Value* join(ArrayRef<Value*> lanes) {
    if (lanes.size() == 1) return lanes[0];
    const unsigned laneBits = widthOf(lanes[0]), bits = laneBits * lanes.size();
    Value* packed = getIntN(bits, 0);
    for (size_t i = 0; i < lanes.size(); ++i)
      packed = CreateOr(packed, CreateShl(resize(bitsOf(lanes[i]), bits), i * laneBits));
    return packed;
  }

  Value* minimum(Value* a, Value* b, bool isSigned) {
    return CreateBinaryIntrinsic(isSigned ? llvm::Intrinsic::smin : llvm::Intrinsic::umin, a, b);
  }
  Value* maximum(Value* a, Value* b, bool isSigned) {
    return CreateBinaryIntrinsic(isSigned ? llvm::Intrinsic::smax : llvm::Intrinsic::umax, a, b);
  }
  // Limits an integer to the range of one with `bits` bits. It keeps its own width.
  Value* saturate(Value* value, bool isValueSigned, unsigned bits, bool isRangeSigned) {
    const unsigned width = widthOf(value), magnitudeBits = bits - isRangeSigned;
    if (isValueSigned && (!isRangeSigned || bits < width)) {
      const unsigned ones = isRangeSigned ? width - magnitudeBits : 0;
      value = maximum(value, getInt(llvm::APInt::getHighBitsSet(width, ones)), true);
    }
    if (magnitudeBits >= width - isValueSigned) return value;
    return minimum(value, getInt(llvm::APInt::getLowBitsSet(width, magnitudeBits)), isValueSigned);
  }

  Value* offset(Value* pointer, Value* bytes) {
    return CreatePtrAdd(
        pointer, resize(bytes, module_.getDataLayout().getIndexTypeSizeInBits(pointer->getType())));
  }
  Value* offset(Value* pointer, uint64_t bytes) { return offset(pointer, getInt64(bytes)); }

  // Calls a primitive or a function of the device library.
  Value* call(const llvm::Twine& name, llvm::Type* result, ArrayRef<Value*> arguments = {}) {
    llvm::SmallVector<llvm::Type*, 8> types;
    for (const Value* argument : arguments) types.push_back(argument->getType());
    llvm::SmallString<64> text;
    auto* type = llvm::FunctionType::get(result, types, false);
    return CreateCall(module_.getOrInsertFunction(name.toStringRef(text), type), arguments);
  }
  template <class Enum>
  Value* enumerator(Enum value) {
    return getInt32(static_cast<uint32_t>(value));
  }

  Value* lane() { return call("__hw_lane", getInt32Ty()); }
  Value* allLanes() { return getInt32(~0U); }
  Value* fact(abi::Fact which) { return call("__hw_launch_fact", getInt64Ty(), enumerator(which)); }
  Value* parameters() { return call("__hw_parameters", getPtrTy()); }
  Value* shortAddress(Value* generic) { return call("__hw_short_address", getInt64Ty(), generic); }
  Value* clusterSize(unsigned axis) {
    return call("__hw_cluster_size", getInt32Ty(), getInt32(axis));
  }
  Value* clusterBlocks() {
    Value* blocks = clusterSize(0);
    for (const unsigned axis : {1, 2}) blocks = CreateMul(blocks, clusterSize(axis));
    return blocks;
  }

 private:
  llvm::Module& module_;
};

}  // namespace hostwarp::compiler::lowering
