#include "compiler/ptx/body_lowering.h"

#include "compiler/ir/conventions.h"
#include "compiler/ir/flushing.h"
#include "compiler/ptx/floats.h"
#include "compiler/ptx/locations.h"
#include "compiler/ptx/op.h"
#include "compiler/ptx/signatures.h"
#include "ptx/availability.h"
#include "ptx/operand_types.h"

namespace hostwarp::compiler::lowering {
namespace {

using llvm::BasicBlock;

llvm::Instruction* lastInserted(const Builder& builder) {
  const BasicBlock::iterator place = builder.GetInsertPoint();
  return place == builder.GetInsertBlock()->begin() ? nullptr : &*std::prev(place);
}

constexpr void (*kLowerings[])(Op&) = {
#define PTX_FORM(behavior, lowering, target, version, pattern) lowering,
#include "ptx/instructions.def"
};

constexpr unsigned kMostComponents = 4;

// Skips instructions without operands.
void forEachInstruction(ArrayRef<ptx::Statement> statements,
                        llvm::function_ref<void(const ptx::Instruction&)> visit) {
  for (const ptx::Statement& statement : statements)
    if (const auto* instruction = std::get_if<ptx::Instruction>(&statement.content))
      if (!instruction->operands.empty()) visit(*instruction);
}

// Skips the registers inside an address operand.
void forEachRegister(const ptx::Operand& operand,
                     llvm::function_ref<void(const ptx::ParsedVariable&, uint32_t)> visit) {
  if (operand.kind == ptx::Operand::Kind::Address) return;
  for (const ptx::Operand& element : operand.elements) forEachRegister(element, visit);
  const ptx::ParsedVariable* variable = operand.binding.variable;
  if (variable && variable->space == StateSpace::Reg) visit(*variable, operand.binding.index);
}

}  // namespace

llvm::GlobalVariable* addSharedVariable(llvm::Module& module, const ptx::ParsedVariable& variable) {
  constexpr const char* kDynamicName = "shared.dynamic";
  const bool isDynamic = variable.bytes == 0;
  llvm::GlobalVariable* global = isDynamic ? module.getNamedGlobal(kDynamicName) : nullptr;
  if (!global) {
    // The prefix keeps the variable from taking a name that the runtime must supply.
    const std::string name = isDynamic ? kDynamicName : "shared." + std::string(variable.name);
    auto* type = llvm::ArrayType::get(llvm::Type::getInt8Ty(module.getContext()), variable.bytes);
    global =
        new llvm::GlobalVariable(module, type, false, llvm::GlobalValue::ExternalLinkage, nullptr,
                                 name, nullptr, llvm::GlobalValue::NotThreadLocal, kSharedSpace);
  }
  global->setAlignment(std::max(global->getAlign().valueOrOne(), llvm::Align(variable.alignment)));
  return global;
}

BodyLowering::BodyLowering(llvm::Function& function, OuterNames& environment)
    : builder(*function.getParent()),
      registers(builder, function),
      environment(environment),
      function_(function) {}

// ---- Variables ----

Register& BodyLowering::registerOf(const ptx::ParsedVariable& variable, uint32_t index,
                                   unsigned component) {
  return registers.find(&variable, uint64_t{index} * kMostComponents + component,
                        bitsOf(variable.type));
}

Register& BodyLowering::carryFlag() {
  Register& flag = registers.find(this, 0, 1);
  flag.outlivesText = !source_;
  return flag;
}

Value* BodyLowering::readWhole(const ptx::ParsedVariable& variable, uint32_t index) {
  if (variable.space != StateSpace::Reg)
    return builder.CreateAlignedLoad(builder.getIntNTy(8 * variable.bytes), addressOf(variable),
                                     llvm::Align(variable.alignment));
  ValueList components;
  for (unsigned i = 0; i < variable.vectorWidth; ++i)
    components.push_back(
        registers.read(registerOf(variable, index, i), builder.getIntNTy(bitsOf(variable.type))));
  return builder.join(components);
}

void BodyLowering::writeWhole(const ptx::ParsedVariable& variable, uint32_t index, Value* value) {
  if (variable.space != StateSpace::Reg) {
    builder.CreateAlignedStore(value, addressOf(variable), llvm::Align(variable.alignment));
    return;
  }
  for (const auto [i, component] : llvm::enumerate(builder.split(value, bitsOf(variable.type))))
    registers.write(registerOf(variable, index, i), component);
}

Value* BodyLowering::addressOf(const ptx::ParsedVariable& variable) {
  Value*& address = addresses_[&variable];
  if (address) return address;
  if (variable.space == StateSpace::Shared && variable.linkage == ptx::LinkDirective::Extern &&
      variable.bytes)
    return address = environment.find(variable.name).address;
  if (variable.space == StateSpace::Shared)
    return address = addSharedVariable(builder.module(), variable);
  if (variable.space > StateSpace::Shared)
    return address = environment.findHoisted(variable).address;
  address = registers.allocate(llvm::ArrayType::get(builder.getInt8Ty(), variable.bytes),
                               llvm::Align(variable.alignment));
  address->setName(llvm::StringRef(variable.name));
  return address;
}

GlobalSymbol BodyLowering::find(const ptx::Operand& name) {
  if (!name.binding) return environment.find(name.name);
  const ptx::ParsedVariable* variable = name.binding.variable;
  if (!variable || variable->space == StateSpace::Reg) return {};
  return {addressOf(*variable), variable};
}

void BodyLowering::bindParameters() {
  if (source_->isKernel) {
    if (source_->parameters.empty()) return;
    Value* buffer = builder.parameters();
    for (const ptx::ParsedVariable& parameter : source_->parameters)
      addresses_[&parameter] = builder.CreatePtrAdd(buffer, builder.getInt64(parameter.offset));
    return;
  }
  const size_t resultPointers = function_.arg_size() - source_->parameters.size();
  for (size_t i = 0; i < resultPointers; ++i)
    addresses_[&source_->results[i]] = function_.getArg(i);
  for (const auto [i, parameter] : llvm::enumerate(source_->parameters)) {
    Value* argument = function_.getArg(resultPointers + i);
    if (argument->getType()->isPointerTy()) {
      addresses_[&parameter] = argument;
      continue;
    }
    for (unsigned component = 0; component < parameter.vectorWidth; ++component)
      registerOf(parameter, 0, component).writesInText += 1;
    writeWhole(parameter, 0, argument);
  }
}

// An instruction writes nothing but what its first operand names.
void BodyLowering::noteWrites(
    ArrayRef<ptx::Statement> statements,
    llvm::function_ref<void(const ptx::ParsedVariable&, Register&)> note) {
  forEachInstruction(statements, [&](const ptx::Instruction& instruction) {
    forEachRegister(instruction.operands[0],
                    [&](const ptx::ParsedVariable& variable, uint32_t index) {
                      for (unsigned component = 0; component < variable.vectorWidth; ++component)
                        note(variable, registerOf(variable, index, component));
                    });
  });
}

// ---- Control flow ----

BasicBlock* BodyLowering::newBlock() {
  return BasicBlock::Create(builder.getContext(), "", &function_);
}

BasicBlock* BodyLowering::blockOf(const ptx::Statement& label) {
  BasicBlock*& block = labels_[&label];
  if (!block) block = newBlock();
  return block;
}

void BodyLowering::prepareToLeaveBlock() {
  BasicBlock* block = builder.GetInsertBlock();
  if (builder.GetInsertPoint() == block->end()) return;
  afterInsertion_ = block->splitBasicBlock(builder.GetInsertPoint());
  block->getTerminator()->eraseFromParent();
  builder.SetInsertPoint(block);
}

bool BodyLowering::canFallThrough() const {
  const BasicBlock* block = builder.GetInsertBlock();
  return builder.GetInsertPoint() != block->end() || !block->getTerminator();
}

// Keeps blocks in the order of the text.
void BodyLowering::continueIn(BasicBlock* block) {
  block->moveAfter(builder.GetInsertBlock());
  builder.SetInsertPoint(block);
}

void BodyLowering::fallInto(BasicBlock* block) {
  if (canFallThrough()) {
    prepareToLeaveBlock();
    builder.CreateBr(block);
  }
  continueIn(block);
}

void BodyLowering::branchIf(Value* condition, BasicBlock* target) {
  prepareToLeaveBlock();
  BasicBlock* next = newBlock();
  builder.CreateCondBr(condition, target, next);
  continueIn(next);
}

void BodyLowering::when(Value* condition, llvm::function_ref<void()> emit) {
  if (const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(condition)) {
    if (constant->isOne()) emit();
    return;
  }
  prepareToLeaveBlock();
  BasicBlock *then = newBlock(), *after = newBlock();
  builder.CreateCondBr(condition, then, after);
  continueIn(then);
  emit();
  fallInto(after);
}

void BodyLowering::repeat(llvm::function_ref<Value*()> emit) {
  BasicBlock* top = newBlock();
  fallInto(top);
  branchIf(emit(), top);
}

void BodyLowering::forEach(Value* end, unsigned step, llvm::function_ref<void(Value*)> emit) {
  Value* zero = Builder::integerLike(end, 0);
  when(builder.CreateICmpNE(end, zero), [&] {
    // An alloca, because the builder would simplify a phi that still lacks its second input.
    Value* counter = registers.allocate(end->getType(), llvm::Align(8));
    builder.CreateStore(zero, counter);
    repeat([&] {
      Value* index = builder.CreateLoad(end->getType(), counter);
      emit(index);
      Value* next = builder.CreateAdd(index, Builder::integerLike(end, step));
      builder.CreateStore(next, counter);
      return builder.CreateICmpULT(next, end);
    });
  });
}

void BodyLowering::emitReturn() {
  if (!function_.getReturnType()->isVoidTy()) {
    builder.CreateRet(readWhole(source_->results[0]));
    return;
  }
  for (const auto [i, result] : llvm::enumerate(source_->results))
    if (result.space == StateSpace::Reg)
      builder.CreateAlignedStore(readWhole(result), function_.getArg(i),
                                 llvm::Align(result.alignment));
  builder.CreateRetVoid();
}

// ---- Statements ----

const ptx::Form& BodyLowering::formOf(const ptx::Instruction& instruction, uint32_t line) {
  auto found = forms_.find(instruction.mnemonic);
  if (found == forms_.end()) {
    ptx::Form decoded = ptx::decodeForm(instruction.mnemonic, line, environment.dialect);
    found = forms_.emplace(instruction.mnemonic, std::move(decoded)).first;
  }
  return found->second;
}

void BodyLowering::count(uint32_t first, Value* way) {
  builder.call("__hw_count", builder.getVoidTy(), {builder.getInt32(first), way});
}

void BodyLowering::lower(const ptx::Instruction& instruction, uint32_t line) {
  const ptx::Form& form = formOf(instruction, line);
  ptx::requireAvailable(instruction, form, environment.dialect, line);
  ptx::requireOperandTypes(instruction, form, line);
  if (!canFallThrough()) {
    continueIn(newBlock());
    registers.forgetValues();
  }
  if (locations_) builder.SetCurrentDebugLocation(locations_->at(line));
  Op op(*this, instruction, form, line);
  const auto found = counters_.find(&instruction);
  if (found == counters_.end()) return lower(op, form);

  const auto& [arrivals, passers, firstTarget, targets] = found->second;
  if (arrivals) count(*arrivals, builder.getInt32(0));
  if (targets != 0)
    count(firstTarget, builder.minimum(op.readWord(0), builder.getInt32(targets - 1), false));
  lower(op, form);
  if (passers && canFallThrough()) count(*passers, builder.getInt32(0));
}

void BodyLowering::lower(Op& op, const ptx::Form& form) {
  const ptx::Instruction& instruction = op.instruction();
  const auto emit = [&] {
    const llvm::Instruction* last = lastInserted(builder);
    kLowerings[form.row](op);
    if (toleratesFlushing(op)) {
      for (auto* made = lastInserted(builder); made != last; made = made->getPrevNode())
        setMark(*made, kMayFlushMark);
    }
    op.checkAllOperandsUsed();
  };
  if (!instruction.guard) return emit();
  Value* guard = op.read(*instruction.guard, Type::Pred);
  if (form.behavior != ptx::Behavior::Effect) {
    op.guard = guard;
    return emit();
  }
  when(guard, emit);
  // A constant guard makes no new block. The values must then be kept, because writes reach their
  // allocas only at the end of a block.
  if (!llvm::isa<llvm::ConstantInt>(guard)) registers.forgetValues();
}

void BodyLowering::lower(ArrayRef<ptx::Statement> statements) {
  if (environment.mayFuse)
    fusions = findFusions(statements, source_, std::bind_front(&BodyLowering::formOf, this));
  for (const ptx::Statement& statement : statements) {
    if (const auto* instruction = std::get_if<ptx::Instruction>(&statement.content)) {
      lower(*instruction, statement.line);
    } else if (const auto* location = std::get_if<ptx::SourceLocation>(&statement.content)) {
      if (locations_) locations_->set(*location);
    } else if (const auto* label = std::get_if<ptx::Label>(&statement.content)) {
      if (!label->isUsed) continue;
      fallInto(blockOf(statement));
      registers.forgetValues();
    }
  }
}

void BodyLowering::lowerFunction(const ptx::ParsedFunction& source, Locations* locations,
                                 CounterPlacer* coverage) {
  source_ = &source;
  locations_ = locations;
  const std::vector<ptx::Statement> statements = ptx::parseBody(source);
  noteWrites(statements,
             [](const ptx::ParsedVariable&, Register& target) { ++target.writesInText; });
  if (coverage) counters_ = coverage->place(source, statements);

  builder.SetInsertPoint(newBlock());
  if (locations) builder.SetCurrentDebugLocation(locations->at(source.line));
  bindParameters();
  lower(statements);
  if (canFallThrough()) emitReturn();
  builder.ClearInsertionPoint();
  registers.commit();
}

void BodyLowering::beginInsertion(llvm::Instruction& before) {
  builder.SetInsertPoint(&before);
  afterInsertion_ = nullptr;
  floats = FloatFacts();  // The other front end may have replaced those values since.
}

void BodyLowering::endInsertion() {
  if (!canFallThrough()) {
    continueIn(newBlock());
    registers.forgetValues();
  }
  if (afterInsertion_)
    builder.SetInsertPoint(builder.GetInsertBlock(),
                           builder.CreateBr(afterInsertion_)->getIterator());
}

}  // namespace hostwarp::compiler::lowering
