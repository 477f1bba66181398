// Lowers the statements of one function: its control flow, its variables, and each instruction by
// its row of the table.
#pragma once

#include <unordered_map>

#include <llvm/ADT/DenseSet.h>

#include "abi/device_profile.h"
#include "compiler/ptx/counters.h"
#include "compiler/ptx/fusion.h"
#include "compiler/ptx/registers.h"
#include "ptx/body.h"
#include "ptx/forms.h"

namespace hostwarp::compiler::lowering {

class Locations;
class Op;

// A variable in memory, or a function.
struct GlobalSymbol {
  Value* address = nullptr;
  const ptx::ParsedVariable* variable = nullptr;
  const ptx::ParsedFunction* function = nullptr;
};

// What a body can name outside itself.
class OuterNames {
 public:
  virtual ~OuterNames() = default;

  // Has no address if there is no such name.
  virtual GlobalSymbol find(std::string_view name) = 0;
  // For a .global or .const variable that the body declares.
  virtual GlobalSymbol findHoisted(const ptx::ParsedVariable& variable) = 0;
  virtual void noteCall(const GlobalSymbol& /*callee*/, uint32_t /*line*/) {}
  virtual void noteIndirectCall(llvm::FunctionType* /*type*/) {}

  // For the statements that are being lowered.
  ptx::Dialect dialect;
  bool mayFuse = true;
  const abi::DeviceProfile* device = &abi::kDefaultProfile;
};

// Variables with no size all name the start of dynamic shared memory.
llvm::GlobalVariable* addSharedVariable(llvm::Module& module, const ptx::ParsedVariable& variable);

// What float instructions remember of earlier ones.
struct FloatFacts {
  llvm::DenseSet<const Value*> flushed;  // Never subnormal.
};

class BodyLowering {
 public:
  BodyLowering(llvm::Function& function, OuterNames& environment);

  // Gives the empty function the body of `source`. Either pointer may be null.
  void lowerFunction(const ptx::ParsedFunction& source, Locations* locations,
                     CounterPlacer* coverage);

  // For inline PTX: lowers statements before an instruction that is already there.
  void beginInsertion(llvm::Instruction& before);
  void lower(ArrayRef<ptx::Statement> statements);
  // Leaves the builder where the results can be read.
  void endInsertion();

  Register& registerOf(const ptx::ParsedVariable& variable, uint32_t index = 0,
                       unsigned component = 0);
  Register& carryFlag();
  // All components of a register, or all bytes of a parameter, as one integer.
  Value* readWhole(const ptx::ParsedVariable& variable, uint32_t index = 0);
  void writeWhole(const ptx::ParsedVariable& variable, uint32_t index, Value* value);
  GlobalSymbol find(const ptx::Operand& name);
  // Calls `note` each time that an instruction may write a register.
  void noteWrites(ArrayRef<ptx::Statement> statements,
                  llvm::function_ref<void(const ptx::ParsedVariable&, Register&)> note);
  // Null in inline PTX.
  const ptx::ParsedFunction* source() const { return source_; }

  llvm::BasicBlock* newBlock();
  llvm::BasicBlock* blockOf(const ptx::Statement& label);
  // Call this before adding a terminator. What follows is unreachable, up to the next label.
  void prepareToLeaveBlock();
  void branchIf(Value* condition, llvm::BasicBlock* target);
  void emitReturn();

  // Code inside these must not touch registers.
  void when(Value* condition, llvm::function_ref<void()> emit);
  // `emit` returns whether to go round again.
  void repeat(llvm::function_ref<Value*()> emit);
  // Counts from 0 by `step` while below `end`.
  void forEach(Value* end, unsigned step, llvm::function_ref<void(Value*)> emit);

  Builder builder;
  Registers registers;
  FloatFacts floats;
  Fusions fusions;
  OuterNames& environment;

 private:
  void bindParameters();
  Value* addressOf(const ptx::ParsedVariable& variable);
  bool canFallThrough() const;
  void fallInto(llvm::BasicBlock* block);
  void continueIn(llvm::BasicBlock* block);
  const ptx::Form& formOf(const ptx::Instruction& instruction, uint32_t line);
  void lower(const ptx::Instruction& instruction, uint32_t line);
  void lower(Op& op, const ptx::Form& form);
  void count(uint32_t first, Value* way);

  llvm::Function& function_;
  const ptx::ParsedFunction* source_ = nullptr;
  Locations* locations_ = nullptr;
  FunctionCounters counters_;
  llvm::BasicBlock* afterInsertion_ = nullptr;  // What was split off the block, if anything.
  llvm::DenseMap<const ptx::ParsedVariable*, Value*> addresses_;
  llvm::DenseMap<const ptx::Statement*, llvm::BasicBlock*> labels_;
  std::unordered_map<std::string_view, ptx::Form> forms_;
};

}  // namespace hostwarp::compiler::lowering
