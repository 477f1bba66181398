// Branches, calls, and the ways for a thread to end or to wait.
#include "abi/kernel.h"
#include "compiler/ptx/op.h"
#include "compiler/ptx/signatures.h"
#include "ptx/lexer.h"

namespace hostwarp::compiler::lowering {
namespace {

using Kind = Operand::Kind;
using ptx::inQuotes;

template <class Content>
const Content* namedStatement(const Operand& name) {
  return name.binding.statement ? std::get_if<Content>(&name.binding.statement->content) : nullptr;
}

llvm::BasicBlock* targetOf(Op& op, const Operand& name) {
  if (!namedStatement<ptx::Label>(name)) op.fail(inQuotes(name.name) + " is not a label");
  return op.body.blockOf(*name.binding.statement);
}

void callWithoutReturn(Op& op, const char* primitive, ArrayRef<Value*> arguments = {}) {
  op.body.prepareToLeaveBlock();
  op.b.call(primitive, op.b.getVoidTy(), arguments);
  op.b.CreateUnreachable();
}

// call (results), callee, (arguments), targets
class Call {
 public:
  explicit Call(Op& op) : op_(op), b(op.b) {
    size_t next = 0;
    const auto takeList = [&]() -> ArrayRef<Operand> {
      const bool isList = next < op.operandCount() && op.operand(next).kind == Kind::List;
      return isList ? ArrayRef(op.operand(next++).elements) : ArrayRef<Operand>();
    };
    results_ = takeList();
    callee_ = &op.operand(next++);
    arguments_ = takeList();
    if (next < op.operandCount()) targets_ = &op.operand(next);
  }

  void lower() {
    const GlobalSymbol direct = op_.body.find(*callee_);
    const bool isDirect = llvm::isa_and_present<llvm::Function>(direct.address);
    if (direct.function && direct.function->isKernel) op_.fail("a kernel cannot be called");
    const ptx::ParsedFunction shape = shapeOf(direct.function ? direct.function : prototype());
    const CallSignature signature(b.getContext(), shape);

    Value* target = direct.address;
    if (isDirect) {
      op_.body.environment.noteCall(direct, op_.line());
    } else {
      target = op_.toPointer(op_.read(*callee_, Type::U64), StateSpace::Generic);
      op_.body.environment.noteIndirectCall(signature.type);
    }

    ValueList values;
    for (unsigned i = 0; i < signature.resultPointers; ++i)
      values.push_back(
          op_.body.registers.allocate(llvm::ArrayType::get(b.getInt8Ty(), shape.results[i].bytes),
                                      llvm::Align(shape.results[i].alignment)));
    for (const auto& [argument, parameter] : llvm::zip(arguments_, shape.parameters))
      values.push_back(pass(argument, parameter));
    // An open array at the end may be left out.
    if (arguments_.size() < shape.parameters.size())
      values.push_back(llvm::ConstantPointerNull::get(b.getPtrTy()));

    llvm::CallInst* call = b.CreateCall(signature.type, target, values);
    call->setAttributes(signature.attributes);
    for (const auto [i, result] : llvm::enumerate(results_))
      receive(result, shape.results[i], signature.resultPointers ? values[i] : call);
  }

 private:
  const ptx::ParsedFunction* prototype() const {
    if (!targets_) return nullptr;
    if (const auto* found = namedStatement<ptx::Prototype>(*targets_))
      return found->signature.get();
    if (const auto* list = namedStatement<ptx::TargetList>(*targets_))
      return op_.body.find(list->targets[0]).function;
    const ptx::ParsedVariable* table = op_.body.find(*targets_).variable;
    if (!table || table->relocations.empty())
      op_.fail(inQuotes(targets_->name) + " names no functions");
    return op_.body.environment.find(table->relocations[0].symbol).function;
  }

  // Inline PTX has no declarations, so there the signature comes from the operands.
  ptx::ParsedFunction shapeOf(const ptx::ParsedFunction* declared) const {
    ptx::ParsedFunction shape;
    if (declared) {
      shape.results = declared->results;
      shape.parameters = declared->parameters;
    } else {
      for (const Operand& result : results_) shape.results.push_back(variableOf(result));
      for (const Operand& argument : arguments_) shape.parameters.push_back(variableOf(argument));
    }
    const bool endsOpen = !shape.parameters.empty() && shape.parameters.back().bytes == 0;
    if (results_.size() > shape.results.size() || arguments_.size() > shape.parameters.size() ||
        arguments_.size() + endsOpen < shape.parameters.size())
      op_.fail("the operands do not match the function's declaration");
    return shape;
  }

  const ptx::ParsedVariable& variableOf(const Operand& operand) const {
    if (!operand.binding.variable) op_.fail("expected a register or a .param variable");
    return *operand.binding.variable;
  }

  // Whether the operand is a variable that is moved as a whole, rather than a scalar.
  bool isWhole(const Operand& operand, const ptx::ParsedVariable& formal) const {
    const ptx::ParsedVariable* actual = operand.binding.variable;
    const bool isScalar = !actual || (actual->space == StateSpace::Reg && actual->vectorWidth == 1);
    if (isScalar ? formal.bytes != bytesOf(formal.type)
                 : formal.bytes != 0 && formal.bytes != actual->bytes)
      op_.fail("the size of an operand does not match the function's declaration");
    return !isScalar;
  }

  Value* pass(const Operand& argument, const ptx::ParsedVariable& parameter) {
    const bool isInMemory = passedType(b.getContext(), parameter)->isPointerTy();
    if (isWhole(argument, parameter) && !isInMemory)
      return op_.body.readWhole(variableOf(argument), argument.binding.index);
    if (!isInMemory) return b.bitsOf(op_.read(argument, parameter.type));
    return memoryOf(argument);
  }

  Value* memoryOf(const Operand& operand) {
    if (variableOf(operand).space != StateSpace::Param) op_.fail("expected a .param variable");
    return op_.body.find(operand).address;
  }

  void receive(const Operand& result, const ptx::ParsedVariable& formal, Value* returned) {
    if (result.kind == Kind::Sink) return;
    const bool isWholeVariable = isWhole(result, formal);
    llvm::Type* type = passedType(b.getContext(), formal);
    const llvm::Align alignment(formal.alignment);
    if (type->isPointerTy()) {
      b.CreateMemCpy(memoryOf(result), llvm::Align(variableOf(result).alignment), returned,
                     alignment, formal.bytes);
      return;
    }
    if (returned->getType()->isPointerTy())
      returned = b.CreateAlignedLoad(type, returned, alignment);
    if (isWholeVariable)
      op_.body.writeWhole(variableOf(result), result.binding.index, returned);
    else
      op_.write(result, returned);
  }

  Op& op_;
  Builder& b;
  ArrayRef<Operand> results_, arguments_;
  const Operand* callee_ = nullptr;
  const Operand* targets_ = nullptr;
};

}  // namespace

void lowerBranch(Op& op) {
  llvm::BasicBlock* target = targetOf(op, op.operand(0));
  if (op.guard) return op.body.branchIf(op.guard, target);
  op.body.prepareToLeaveBlock();
  op.b.CreateBr(target);
}

void lowerIndexedBranch(Op& op) {
  const auto* list = namedStatement<ptx::TargetList>(op.operand(1));
  if (!list) op.fail("expected the name of a .branchtargets list");
  Value* index = op.readWord(0);
  op.body.prepareToLeaveBlock();
  // An index past the end is undefined, so the last target may as well take it.
  llvm::SwitchInst* choice = op.b.CreateSwitch(index, targetOf(op, list->targets.back()));
  for (size_t i = 0; i + 1 < list->targets.size(); ++i)
    choice->addCase(op.b.getInt32(i), targetOf(op, list->targets[i]));
}

void lowerCall(Op& op) { Call(op).lower(); }

void lowerReturn(Op& op) {
  if (!op.body.source()) op.fail("inline PTX cannot return from its function");
  op.body.emitReturn();
}

void lowerExit(Op& op) {
  if (op.body.source() && op.body.source()->isKernel) return op.body.emitReturn();
  callWithoutReturn(op, "__hw_exit");
}

void lowerTrap(Op& op) { callWithoutReturn(op, "__hw_fault", op.b.enumerator(abi::Fault::Trap)); }

// A sleep may last from nothing to twice its time. Short ones only pace a polling loop, and let the
// others run; long ones are how programs make a kernel take a while.
void lowerSleep(Op& op) {
  constexpr uint32_t kShortest = 10'000, kLongest = 1'000'000;
  Builder& b = op.b;
  Value* time = b.minimum(op.readWord(0), b.getInt32(kLongest), false);
  b.call("__hw_yield", b.getVoidTy());
  op.body.when(b.CreateICmpUGE(time, b.getInt32(kShortest)), [&] {
    const auto now = [&] { return b.call("__hw_clock", b.getInt64Ty()); };
    Value* start = now();
    Value* end = b.CreateAdd(start, b.resize(time, 64));
    op.body.repeat([&] { return b.CreateICmpULT(now(), end); });
  });
}

}  // namespace hostwarp::compiler::lowering
