#include "compiler/ptx/op.h"

#include "abi/kernel.h"
#include "compiler/ir/conventions.h"
#include "ptx/lexer.h"

namespace hostwarp::compiler::lowering {
namespace {

using Kind = Operand::Kind;
using ptx::inQuotes;

constexpr std::string_view kComponents[] = {".x", ".y", ".z", ".w", ".r", ".g", ".b", ".a"};

}  // namespace

void Op::fail(const llvm::Twine& cause) const {
  throw ptx::PtxError(line_, "in " + inQuotes(instruction_.mnemonic) + ", " + cause.str());
}

// ---- The mnemonic ----

Modifier Op::oneOf(std::initializer_list<Modifier> choices) const {
  for (const std::string_view word : form_.modifiers)
    for (const Modifier choice : choices)
      if (choice.text() == word) return choice;
  return {};
}

StateSpace Op::space() const {
  for (const std::string_view word : form_.modifiers) {
    // A qualifier, as in shared::cta, does not change the space.
    const auto is = [&](Modifier space) { return word.substr(0, word.find("::")) == space.text(); };
    if (is("global")) return StateSpace::Global;
    if (is("local")) return StateSpace::Local;
    if (is("const")) return StateSpace::Const;
    if (is("shared")) return StateSpace::Shared;
    if (is("param")) return StateSpace::Param;
  }
  return StateSpace::Generic;
}

unsigned Op::vectorWidth() const {
  const Modifier width = oneOf({"v2", "v4", "v8"});
  return width.empty() ? 1 : width.text()[1] - '0';
}

// ---- Operands ----

unsigned componentCount(const Operand& operand) {
  if (operand.kind == Kind::Vector) return operand.elements.size();
  const ptx::ParsedVariable* variable = operand.binding.variable;
  const bool isRegister = variable && variable->space == StateSpace::Reg && operand.suffix.empty();
  return isRegister ? variable->vectorWidth : 1;
}

const Operand& Op::operand(size_t position) {
  if (position >= operandCount()) fail("an operand is missing");
  operandsUsed_ = std::max(operandsUsed_, position + 1);
  return instruction_.operands[position];
}

void Op::ignoreOperandsFrom(size_t position) {
  if (position > 0) operand(position - 1);
  operandsUsed_ = operandCount();
}

void Op::checkAllOperandsUsed() const {
  const bool endsWithCachePolicy = operandCount() == operandsUsed_ + 1 && has("L2::cache_hint");
  if (operandsUsed_ < operandCount() && !endsWithCachePolicy) fail("there are too many operands");
}

uint64_t Op::literal(size_t position) {
  const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(readWord(position));
  if (!constant) fail("operand " + llvm::Twine(position + 1) + " must be a constant");
  return constant->getZExtValue();
}

bool Op::isPredicate(size_t position) {
  const ptx::ParsedVariable* variable = operand(position).binding.variable;
  return variable && variable->type == Type::Pred;
}

// Null if the operand is no declared register.
Register* Op::registerOf(const Operand& name) {
  const ptx::ParsedVariable* variable = name.binding.variable;
  if (name.kind != Kind::Name || !variable || variable->space != StateSpace::Reg) return nullptr;
  if (name.suffix.empty() && variable->vectorWidth == 1)
    return &body.registerOf(*variable, name.binding.index);
  const size_t position = llvm::find(kComponents, name.suffix) - kComponents;
  if (position == std::size(kComponents) || position % 4 >= variable->vectorWidth)
    fail(inQuotes(std::string(name.name) + std::string(name.suffix)) + " is not a single value");
  return &body.registerOf(*variable, name.binding.index, position % 4);
}

Value* Op::offsetOf(const Operand& name, const GlobalSymbol& symbol, unsigned bits) {
  Value* offset = b.resize(b.getInt64(name.constant.bits), bits);
  if (name.kind != Kind::Element) return offset;
  if (!symbol.variable) fail(inQuotes(name.name) + " is not an array");
  const unsigned stride = bytesOf(symbol.variable->type) * symbol.variable->vectorWidth;
  Value* index = b.resize(readAddress(name.elements[0]), bits, true);
  return b.CreateAdd(offset, b.CreateMul(index, b.getIntN(bits, stride)));
}

// The result has the size of the register or address, and is of `type` if the sizes match.
Value* Op::readName(const Operand& name, Type type) {
  if (Register* source = registerOf(name)) {
    if ((source->bits == 1) != (type == Type::Pred))
      fail(inQuotes(name.name) + (type == Type::Pred ? " is not a predicate" : " is a predicate"));
    if (name.constant.bits == 0 && source->bits == bitsOf(type))
      return body.registers.read(*source, b.typeOf(type));
    Value* value = body.registers.read(*source, b.getIntNTy(source->bits));
    return b.CreateAdd(value, Builder::integerLike(value, name.constant.bits));
  }
  if (const GlobalSymbol symbol = body.find(name); symbol.address) {
    llvm::Type* integer = b.module().getDataLayout().getIntPtrType(symbol.address->getType());
    Value* address = b.CreateAdd(b.CreatePtrToInt(symbol.address, integer),
                                 offsetOf(name, symbol, integer->getIntegerBitWidth()));
    if (symbol.variable && hasShortAddresses(symbol.variable->space))
      address = b.shortAddress(address);
    return b.resize(address, std::max(Builder::widthOf(address), bitsOf(type)));
  }
  Value* special = name.binding ? nullptr : readSpecialRegister(*this, name);
  if (!special) fail(inQuotes(name.name) + (name.binding ? " has no value" : " is not declared"));
  return special;
}

Value* Op::read(const Operand& source, Type type) {
  const unsigned bits = bitsOf(type);
  if (source.kind == Kind::Constant) {
    const uint64_t value = source.constant.bitsAs(type);
    if (type == Type::Pred) return b.getInt1(value != 0);
    return b.CreateBitCast(b.resize(b.getInt64(value), bits, true), b.typeOf(type));
  }
  if (source.kind != Kind::Name && source.kind != Kind::Element)
    fail("expected a register or a constant");
  Value* value = readName(source, type);
  if (Builder::widthOf(value) < bits) fail(inQuotes(source.name) + " is too narrow");
  if (Builder::widthOf(value) > bits) value = b.resize(value, bits);
  if (source.isNegated) {
    if (type != Type::Pred) fail(inQuotes(source.name) + " cannot be negated");
    value = b.CreateNot(value);
  }
  return b.CreateBitCast(value, b.typeOf(type));
}

Value* Op::readIgnoringDecoration(size_t position) {
  Operand plain = operand(position);
  plain.suffix = {};
  plain.isNegated = false;
  return read(plain, Type::B32);
}

std::vector<Operand> Op::componentsOf(const Operand& vector, unsigned count) const {
  const ptx::ParsedVariable* variable = vector.binding.variable;
  const bool isNamed = vector.kind == Kind::Name && vector.suffix.empty() &&
                       (variable ? variable->vectorWidth == count : count == 4);
  if (vector.kind == Kind::Vector ? vector.elements.size() != count : count > 1 && !isNamed)
    fail("expected a vector of " + llvm::Twine(count));
  if (vector.kind == Kind::Vector) return vector.elements;
  std::vector<Operand> components(count, vector);
  for (unsigned i = 0; count > 1 && i < count; ++i) components[i].suffix = kComponents[i];
  return components;
}

ValueList Op::readVector(const Operand& source, Type type, unsigned count) {
  ValueList values;
  for (const Operand& component : componentsOf(source, count))
    values.push_back(component.kind == Kind::Sink ? llvm::Constant::getNullValue(b.typeOf(type))
                                                  : read(component, type));
  return values;
}

void Op::write(Register& target, Value* value) {
  if (guard) value = b.CreateSelect(guard, value, body.registers.read(target, value->getType()));
  body.registers.write(target, value);
}

void Op::write(const Operand& target, Value* value, bool isSigned) {
  if (target.kind == Kind::Sink) return;
  Register* found = registerOf(target);
  if (!found || target.isNegated || target.constant.bits) {
    const bool isUnknown = target.kind == Kind::Name && !target.binding;
    fail(isUnknown ? inQuotes(target.name) + " is not a declared register"
                   : "the destination must be a register");
  }
  const unsigned bits = Builder::widthOf(value);
  if (found->bits < bits || (found->bits == 1) != (bits == 1))
    fail(inQuotes(target.name) + " has the wrong size for the result");
  write(*found, found->bits == bits ? value : b.resize(b.bitsOf(value), found->bits, isSigned));
}

void Op::writeVector(const Operand& vector, ArrayRef<Value*> values, bool isSigned) {
  for (const auto& [target, value] : llvm::zip(componentsOf(vector, values.size()), values))
    write(target, value, isSigned);
}

void Op::writePair(Value* first, Value* second) {
  const Operand& target = operand(0);
  if (target.kind != Kind::Pair) return write(first);
  write(target.elements[0], first);
  write(target.elements[1], second);
}

// ---- Addresses ----

Value* Op::readAddress(const Operand& source) {
  const Register* holder = registerOf(source);
  return read(source, holder && holder->bits == 32 ? Type::U32 : Type::U64);
}

Value* Op::toPointer(Value* integer, StateSpace space) {
  if (space == StateSpace::Shared)
    return b.CreateIntToPtr(b.resize(integer, 32), b.getPtrTy(kSharedSpace));
  if (Builder::widthOf(integer) == 64 && !hasShortAddresses(space))
    return b.CreateIntToPtr(integer, b.getPtrTy());

  Value* start = nullptr;
  if (space == StateSpace::Local)
    start = b.call("__hw_local_base", b.getInt64Ty());
  else if (space == StateSpace::Const)
    start = b.fact(abi::Fact::ConstantBase);
  else if (space == StateSpace::Param && body.source() && body.source()->isKernel)
    start = b.CreatePtrToInt(b.parameters(), b.getInt64Ty());
  else
    fail("the address must have 64 bits");
  return b.CreateIntToPtr(
      b.call("__hw_generic_address", b.getInt64Ty(), {b.resize(integer, 64), start}), b.getPtrTy());
}

Value* Op::address(size_t position, StateSpace space) {
  Value* pointer = computeAddress(position, space);
  if (space == StateSpace::Global) b.call("__hw_global_access", b.getVoidTy(), pointer);
  return pointer;
}

Value* Op::computeAddress(size_t position, StateSpace space) {
  const Operand& whole = operand(position);
  const bool isBracketed = whole.kind == Kind::Address && whole.elements.size() == 1;
  if (!isBracketed && whole.kind != Kind::Element) fail("expected an address in brackets");
  return pointerTo(isBracketed ? whole.elements[0] : whole, space);
}

Value* Op::pointerTo(Operand base, StateSpace space) {
  if (base.kind == Kind::Constant) return toPointer(read(base, Type::U64), space);

  const unsigned bits = space == StateSpace::Shared ? 32 : 64;
  const GlobalSymbol symbol = base.name.empty() ? GlobalSymbol() : body.find(base);
  Value* offset = offsetOf(base, symbol, bits);
  if (!symbol.address) {
    base.constant = {};
    return b.CreatePtrAdd(toPointer(readAddress(base), space), offset);
  }
  const bool isShared = symbol.address->getType()->getPointerAddressSpace() == kSharedSpace;
  if (space != StateSpace::Generic && isShared != (space == StateSpace::Shared))
    fail(inQuotes(base.name) + " is in another state space");
  llvm::Type* pointer = b.getPtrTy(space == StateSpace::Shared ? kSharedSpace : 0);
  return b.CreatePtrAdd(b.CreateAddrSpaceCast(symbol.address, pointer), offset);
}

}  // namespace hostwarp::compiler::lowering
