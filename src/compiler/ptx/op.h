// One instruction while it is being lowered: its modifiers, and typed access to its operands.
#pragma once

#include <initializer_list>

#include "compiler/ptx/body_lowering.h"

namespace hostwarp::compiler::lowering {

using ptx::Modifier;
using ptx::Operand;

class Op {
 public:
  Op(BodyLowering& body, const ptx::Instruction& instruction, const ptx::Form& form, uint32_t line)
      : body(body), b(body.builder), instruction_(instruction), form_(form), line_(line) {}

  // ---- The mnemonic ----

  std::string_view opcode() const { return instruction_.opcode; }
  bool is(ptx::Opcode opcode) const { return instruction_.is(opcode); }
  bool isOneOf(std::initializer_list<ptx::Opcode> choices) const {
    return instruction_.isOneOf(choices);
  }
  ArrayRef<std::string_view> modifiers() const { return form_.modifiers; }
  bool has(Modifier modifier) const { return form_.has(modifier); }
  // The first modifier that is one of these, or nothing.
  Modifier oneOf(std::initializer_list<Modifier> choices) const;
  ArrayRef<Type> types() const { return form_.types; }
  Type type(size_t position = 0) const { return form_.types[position]; }
  StateSpace space() const;
  unsigned vectorWidth() const;

  // ---- Operands ----

  const ptx::Instruction& instruction() const { return instruction_; }
  size_t operandCount() const { return instruction_.operands.size(); }
  // Fails if there is none at that position.
  const Operand& operand(size_t position);
  void ignoreOperandsFrom(size_t position);
  void checkAllOperandsUsed() const;

  // A register that is wider than the type is truncated.
  Value* read(const Operand& source, Type type);
  Value* read(size_t position, Type type) { return read(operand(position), type); }
  Value* read(size_t position) { return read(position, type()); }
  Value* readWord(size_t position) { return read(position, Type::U32); }
  ValueList readVector(const Operand& source, Type type, unsigned count);
  ValueList readVector(size_t position, Type type, unsigned count) {
    return readVector(operand(position), type, count);
  }
  uint64_t literal(size_t position);
  bool isPredicate(size_t position);
  // Reads a register whose name is followed by a selector or preceded by a minus sign.
  Value* readIgnoringDecoration(size_t position);

  // A register that is wider than the value is filled with zeros, or with the sign.
  void write(const Operand& target, Value* value, bool isSigned = false);
  void write(Value* value, bool isSigned = false) { write(operand(0), value, isSigned); }
  void write(Register& target, Value* value);
  void writeVector(const Operand& vector, ArrayRef<Value*> values, bool isSigned = false);
  void writeVector(ArrayRef<Value*> values, bool isSigned = false) {
    writeVector(operand(0), values, isSigned);
  }
  // For `a|b`, of which the second is optional.
  void writePair(Value* first, Value* second);

  // A pointer that is about to be used, into the given state space. It is generic for all but
  // shared memory.
  Value* address(size_t position, StateSpace space);
  // The same for what stands inside the brackets.
  Value* pointerTo(Operand base, StateSpace space);
  Value* toPointer(Value* integer, StateSpace space);
  // A register, constant or symbol as an address of 32 or 64 bits.
  Value* readAddress(const Operand& source);

  [[noreturn]] void fail(const llvm::Twine& cause) const;
  uint32_t line() const { return line_; }

  BodyLowering& body;
  Builder& b;
  Value* guard = nullptr;  // Set when the instruction is not branched round.

 private:
  Register* registerOf(const Operand& name);
  Value* computeAddress(size_t position, StateSpace space);
  Value* readName(const Operand& name, Type type);
  Value* offsetOf(const Operand& name, const GlobalSymbol& symbol, unsigned bits);
  std::vector<Operand> componentsOf(const Operand& vector, unsigned count) const;

  const ptx::Instruction& instruction_;
  const ptx::Form& form_;
  uint32_t line_;
  size_t operandsUsed_ = 0;
};

// Whether the space's addresses are the low halves of generic ones.
inline bool hasShortAddresses(StateSpace space) {
  return space == StateSpace::Local || space == StateSpace::Const;
}

// Of a list in braces, or of a whole vector register. Anything else has one.
unsigned componentCount(const Operand& operand);

// Null if there is no such register.
Value* readSpecialRegister(Op& op, const Operand& name);

#define PTX_FORM(behavior, lowering, target, version, pattern) void lowering(Op& op);
#include "ptx/instructions.def"

}  // namespace hostwarp::compiler::lowering
