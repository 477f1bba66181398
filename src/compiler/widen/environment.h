// What widened code reads from abi::Block and abi::Launch.
#pragma once

#include "abi/block.h"
#include "compiler/widen/lanes.h"

namespace hostwarp::compiler {

// Each field that never changes is read once, in the function's entry block.
class Environment {
 public:
  // The function's first argument is the abi::Block. Its entry block must have its terminator
  // before any field is read.
  Environment(llvm::Function& function, LaneBuilder& builder, const abi::Variant& variant,
              uint32_t staticSharedBytes, bool cpuFlushes)
      : function_(function),
        builder_(builder),
        variant_(variant),
        staticSharedBytes_(staticSharedBytes),
        cpuFlushes_(cpuFlushes) {}

  const abi::Variant& variant() const { return variant_; }

  llvm::Value* argument(unsigned index) const { return function_.getArg(index); }
  llvm::Value* block() const { return argument(0); }
  llvm::Value* inBlock(size_t offset) {
    return builder_.CreatePtrAdd(block(), builder_.getInt64(offset));
  }

  // Loads a field that never changes. The type defaults to a pointer.
  llvm::Value* fixed(llvm::Value* object, size_t offset, llvm::Type* type = nullptr);
  llvm::Value* ofBlock(size_t offset, llvm::Type* type = nullptr) {
    return fixed(block(), offset, type);
  }
  llvm::Value* ofLaunch(size_t offset, llvm::Type* type = nullptr) {
    return fixed(ofBlock(offsetof(abi::Block, launch)), offset, type);
  }

  llvm::Value* threads();

  // Where the bytes of a generic or shared address are. With registered memory that depends on
  // the range, so `probe` gives a nearby address that the kernel really uses.
  llvm::Value* hostPointer(llvm::Value* address, abi::Use use,
                           llvm::function_ref<llvm::Value*()> probe = {});
  llvm::Value* deviceAddress(llvm::Value* hostPointer);
  // Whether so many bytes, up to kReservedSharedBytes, at a shared address are this block's.
  llvm::Value* isInOwnShared(llvm::Value* address, uint32_t bytes);

  // Enters or leaves the kernel's own floating-point mode, if it has one.
  void setKernelMode(bool isOn);

  llvm::Value* callEngine(size_t offset, llvm::Type* result,
                          llvm::ArrayRef<llvm::Value*> arguments);
  void faultIf(llvm::Value* condition, abi::Fault fault);
  llvm::Value* eventOperands();  // An abi::EventOperands on the stack.
  llvm::Value* shownFrame();     // Holds a pointer to the variables that a debugger shows.

 private:
  llvm::Value* sharedPointer(llvm::Value* address);

  llvm::Function& function_;
  LaneBuilder& builder_;
  const abi::Variant& variant_;
  uint32_t staticSharedBytes_;
  bool cpuFlushes_;
  llvm::DenseMap<std::tuple<llvm::Value*, size_t, llvm::Type*>, llvm::Value*> fields_;
  llvm::SmallDenseMap<unsigned, llvm::BasicBlock*> faults_;
  llvm::AllocaInst* eventOperands_ = nullptr;
  llvm::AllocaInst* shownFrame_ = nullptr;
};

}  // namespace hostwarp::compiler
