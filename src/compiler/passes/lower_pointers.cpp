#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/ir/constants.h"
#include "compiler/ir/conventions.h"
#include "compiler/ir/instructions.h"
#include "compiler/ir/primitives.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

// A parameter never changes, so as a primitive it can be read again after a barrier, not saved.
void readParametersDirectly(Function& function) {
  for (LoadInst* load : instructionsOf<LoadInst>(function)) {
    Value* pointer = load->getPointerOperand();
    APInt offset(function.getDataLayout().getIndexTypeSizeInBits(pointer->getType()), 0);
    pointer = pointer->stripAndAccumulateConstantOffsets(function.getDataLayout(), offset, true);
    if (primitiveOf(pointer) != Primitive::Parameters) continue;

    IRBuilder<> builder(load);
    const Access access(*load);
    Type* type = access.componentType();
    Value* value = PoisonValue::get(load->getType());
    for (unsigned index = 0; index < access.components(); ++index) {
      Value* component =
          callPrimitive(builder, Primitive::Parameter, type,
                        builder.getInt32(offset.getZExtValue() +
                                         index * function.getDataLayout().getTypeStoreSize(type)));
      value = access.type->isVectorTy() ? builder.CreateInsertElement(value, component, index)
                                        : component;
    }
    replace(load, value);
  }
}

// Each pointer instruction becomes inttoptr of an integer twin, and the casts then cancel.
class PointerLowering {
 public:
  explicit PointerLowering(Function& function)
      : function_(function), layout_(function.getDataLayout()), builder_(function.getContext()) {}

  void run() {
    SmallVector<std::pair<PHINode*, PHINode*>> phis;
    for (BasicBlock* block : ReversePostOrderTraversal(&function_)) {
      for (Instruction* instruction : to_vector(make_pointer_range(*block))) {
        builder_.SetInsertPoint(instruction);
        if (auto* phi = dyn_cast<PHINode>(instruction); phi && phi->getType()->isPointerTy()) {
          PHINode* twin = builder_.CreatePHI(integerFor(phi), phi->getNumIncomingValues());
          phis.emplace_back(phi, twin);
          builder_.SetInsertPoint(block, block->getFirstInsertionPt());
          phi->replaceAllUsesWith(builder_.CreateIntToPtr(twin, phi->getType()));
        } else {
          lower(*instruction);
        }
      }
    }
    for (auto [phi, twin] : phis) {
      SmallDenseMap<BasicBlock*, Value*> incoming;
      for (auto [value, block] : zip(phi->incoming_values(), phi->blocks())) {
        builder_.SetInsertPoint(block->getTerminator());
        if (!incoming.contains(block)) incoming[block] = addressOf(value);
        twin->addIncoming(incoming[block], block);
      }
      phi->eraseFromParent();
    }
  }

 private:
  Type* integerFor(Value* pointer) const { return layout_.getIntPtrType(pointer->getType()); }

  Value* addressOf(Value* pointer) {
    Type* type = integerFor(pointer);
    if (isa<GlobalVariable>(pointer)) {
      return callPrimitive(builder_, Primitive::Table, type,
                           builder_.CreateAddrSpaceCast(pointer, builder_.getPtrTy()));
    }
    auto* operation = dyn_cast<Operator>(pointer);
    if (operation && operation->getOpcode() == Instruction::IntToPtr) {
      return builder_.CreateZExtOrTrunc(operation->getOperand(0), type);
    }
    return builder_.CreatePtrToInt(pointer, type);
  }

  // Null for a pointer that is not computed from others.
  Value* compute(Operator& operation) {
    switch (operation.getOpcode()) {
      case Instruction::GetElementPtr:
        return builder_.CreateAdd(addressOf(operation.getOperand(0)),
                                  emitGEPOffset(&builder_, layout_, &operation, true));
      case Instruction::AddrSpaceCast:
        return convert(addressOf(operation.getOperand(0)), integerFor(&operation));
      case Instruction::Select:
        return builder_.CreateSelect(operation.getOperand(0), addressOf(operation.getOperand(1)),
                                     addressOf(operation.getOperand(2)));
      default:
        return nullptr;
    }
  }

  Value* convert(Value* address, Type* type) {
    if (address->getType() == type) return address;
    Value* base = callPrimitive(builder_, Primitive::SharedBase, builder_.getInt64Ty());
    if (type->isIntegerTy(32)) return builder_.CreateTrunc(builder_.CreateSub(address, base), type);
    return builder_.CreateAdd(base, builder_.CreateZExt(address, type));
  }

  void lower(Instruction& instruction) {
    const auto isPointer = [](const Value* value) { return value->getType()->isPointerTy(); };
    if (isa<PtrToIntInst, PtrToAddrInst>(instruction)) {
      replace(&instruction, builder_.CreateZExtOrTrunc(addressOf(instruction.getOperand(0)),
                                                       instruction.getType()));
    } else if (auto* compare = dyn_cast<ICmpInst>(&instruction);
               compare && isPointer(compare->getOperand(0))) {
      replace(compare,
              builder_.CreateICmp(compare->getPredicate(), addressOf(compare->getOperand(0)),
                                  addressOf(compare->getOperand(1))));
    } else if (Value* address =
                   isPointer(&instruction) ? compute(cast<Operator>(instruction)) : nullptr) {
      replace(&instruction, builder_.CreateIntToPtr(address, instruction.getType()));
    } else if (!isa<CallInst>(instruction)) {
      for (Use& operand : instruction.operands()) {
        if (!isPointer(operand)) continue;
        operand = builder_.CreateIntToPtr(addressOf(operand), operand->getType());
      }
    }
  }

  Function& function_;
  const DataLayout& layout_;
  IRBuilder<> builder_;
};

}  // namespace

void lowerPointers(KernelIr& kernel) {
  removeUnreachableBlocks(kernel.function);
  expandConstants(kernel.function);
  readParametersDirectly(kernel.function);
  PointerLowering(kernel.function).run();
}

}  // namespace hostwarp::compiler
