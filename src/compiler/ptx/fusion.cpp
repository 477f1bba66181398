#include "compiler/ptx/fusion.h"

#include <deque>

#include <llvm/ADT/STLExtras.h>

#include "compiler/ir/fusion_order.h"

namespace hostwarp::compiler::lowering {
namespace {

using ptx::Instruction;
using Kind = ptx::Operand::Kind;
using RegisterName = std::pair<const ptx::ParsedVariable*, uint32_t>;

template <class Visit>
void forEachRegister(const ptx::Operand& operand, const Visit& visit) {
  for (const ptx::Operand& element : operand.elements) forEachRegister(element, visit);
  const ptx::ParsedVariable* variable = operand.binding.variable;
  if (variable && variable->space == ptx::StateSpace::Reg)
    visit(RegisterName{variable, operand.binding.index});
}

std::optional<RegisterName> plainRegister(const ptx::Operand& operand) {
  const ptx::ParsedVariable* variable = operand.binding.variable;
  if (operand.kind != Kind::Name || !variable || variable->space != ptx::StateSpace::Reg ||
      variable->vectorWidth != 1)
    return std::nullopt;
  return RegisterName{variable, operand.binding.index};
}

bool endsBlock(const Instruction& instruction) {
  const auto isAddress = [](const ptx::Operand& operand) { return operand.kind == Kind::Address; };
  return instruction.isOneOf({"bra", "brx", "call", "ret", "exit", "trap"}) ||
         (instruction.guard && llvm::any_of(instruction.operands, isAddress));
}

// A register that is written once holds that value wherever it is read. Any other is followed only
// to the end of its block.
class FusionFinder {
 public:
  FusionFinder(const ptx::ParsedFunction* source, FormOf formOf)
      : source_(source), formOf_(formOf) {}

  Fusions run(llvm::ArrayRef<ptx::Statement> statements) {
    for (const ptx::Statement& statement : statements) {
      const auto* instruction = std::get_if<Instruction>(&statement.content);
      if (instruction && writesFirstOperand(*instruction)) {
        forEachRegister(instruction->operands[0], [&](RegisterName name) {
          registers_[name].writes += instruction->guard ? 2 : 1;
        });
      }
    }
    for (const ptx::Statement& statement : statements) {
      const auto* label = std::get_if<ptx::Label>(&statement.content);
      const auto* instruction = std::get_if<Instruction>(&statement.content);
      if (instruction) visit(*instruction, statement.line);
      if (instruction ? endsBlock(*instruction) : label && label->isUsed) ++block_;
    }
    for (Register& entry : llvm::make_second_range(registers_)) {
      if (entry.value.product) entry.left.push_back(entry.value.product);
      if (!entry.isReadUnseen) continue;
      for (Multiply* product : entry.left) product->isFusable = false;
    }

    chooseFusions(sums_);
    Fusions fusions;
    for (const auto [sum, source] : llvm::zip(sums_, sources_)) {
      if (!sum.fusedOperand) continue;
      const Value& operand = source.operands[*sum.fusedOperand];
      fusions.bySum[source.instruction] = {operand.product->instruction, *sum.fusedOperand + 1,
                                           operand.isNegated};
      fusions.products.insert(operand.product->instruction);
    }
    return fusions;
  }

 private:
  struct Multiply : FusableProduct {
    const Instruction* instruction;
    const ptx::Form* form;
    unsigned block;
    bool hasConstantFactor;
  };
  struct Value {
    Multiply* product = nullptr;
    bool isNegated = false;
    bool isConstant = false;
  };
  struct Register {
    Value value;
    std::optional<unsigned> block;  // Of the last write so far.
    unsigned writes = 0;
    bool isReadUnseen = false;  // It is read where the write that reaches it is not known.
    llvm::SmallVector<Multiply*, 0> left;  // The products that it held at the end of a block.
  };
  struct SumSource {
    const Instruction* instruction;
    std::array<Value, 2> operands;
  };

  static bool writesFirstOperand(const Instruction& instruction) {
    return !instruction.operands.empty() && instruction.operands[0].kind != Kind::Address;
  }

  Value read(RegisterName name) {
    Register& source = registers_[name];
    if (source.block && (source.block == block_ || source.writes == 1)) return source.value;
    source.isReadUnseen = true;
    return {};
  }

  Value readRounded(RegisterName name) {
    const Value value = read(name);
    if (value.product) value.product->isFusable = false;
    return {.isConstant = value.isConstant};
  }

  Value read(const ptx::Operand& operand) {
    if (const auto name = plainRegister(operand)) return read(*name);
    return readRounded(operand);
  }

  Value readRounded(const ptx::Operand& operand) {
    Value value{.isConstant = operand.kind == Kind::Constant};
    forEachRegister(operand, [&](RegisterName name) { value = readRounded(name); });
    return value;
  }

  void write(RegisterName name, const Value& value) {
    Register& target = registers_[name];
    if (target.value.product && target.block != block_) target.left.push_back(target.value.product);
    target.value = value;
    target.block = block_;
  }

  // Null unless the instruction is float arithmetic that names no rounding.
  const ptx::Form* openForm(const Instruction& instruction, uint32_t line) const {
    if (instruction.operands.size() != 3 || !instruction.isOneOf({"mul", "add", "sub"}))
      return nullptr;
    const ptx::Form& form = formOf_(instruction, line);
    const bool rounds = form.has("rn") || form.has("rz") || form.has("rm") || form.has("rp");
    return ptx::isFloat(form.types[0]) && !rounds ? &form : nullptr;
  }

  void addSum(const Instruction& instruction, const ptx::Form& form) {
    FusableSum& sum = sums_.emplace_back();
    SumSource& source = sources_.emplace_back(SumSource{&instruction});
    for (const unsigned index : {0, 1}) {
      source.operands[index] = read(instruction.operands[index + 1]);
      Multiply* product = source.operands[index].product;
      if (!product) continue;
      sum.operands[index] = product;
      ++product->uses;
      product->isFusable &= (product->block == block_ || product->hasConstantFactor) &&
                            product->form->types[0] == form.types[0] &&
                            product->form->has("ftz") == form.has("ftz");
    }
  }

  bool loadsConstant(const Instruction& instruction) const {
    if (!instruction.is("ld") || instruction.operands.size() < 2) return false;
    bool hasIndex = false;
    forEachRegister(instruction.operands[1], [&](RegisterName) { hasIndex = true; });
    const auto& parts = instruction.operands[1].elements;
    const bool isParameter = source_ && source_->isKernel && !parts.empty() &&
                             llvm::is_contained(llvm::make_pointer_range(source_->parameters),
                                                parts[0].binding.variable);
    return !hasIndex && (isParameter || instruction.mnemonic.starts_with("ld.const"));
  }

  Value resultOf(const Instruction& instruction, uint32_t line) {
    const auto& operands = instruction.operands;
    if (operands.size() == 2 && instruction.isOneOf({"mov", "neg"})) {
      const bool negates = instruction.is("neg");
      if (!negates || ptx::isFloat(formOf_(instruction, line).types[0])) {
        Value value = read(operands[1]);
        value.isNegated ^= negates;
        return value;
      }
    }
    const ptx::Form* form = openForm(instruction, line);
    if (form && !instruction.is("mul")) {
      addSum(instruction, *form);
      return {};
    }
    bool hasConstant = false;
    for (const ptx::Operand& source : llvm::drop_begin(operands))
      hasConstant |= readRounded(source).isConstant;
    if (!form || form->has("sat")) return {.isConstant = loadsConstant(instruction)};
    return {&products_.emplace_back(Multiply{{}, &instruction, form, block_, hasConstant})};
  }

  void visit(const Instruction& instruction, uint32_t line) {
    if (instruction.operands.empty()) return;
    const Value result = resultOf(instruction, line);
    if (!writesFirstOperand(instruction)) return;
    const auto whole = instruction.guard ? std::nullopt : plainRegister(instruction.operands[0]);
    if (whole) return write(*whole, result);
    if (result.product) result.product->isFusable = false;
    forEachRegister(instruction.operands[0], [&](RegisterName name) {
      if (instruction.guard) readRounded(name);
      write(name, {.isConstant = result.isConstant && !instruction.guard});
    });
  }

  const ptx::ParsedFunction* source_;
  FormOf formOf_;
  unsigned block_ = 0;
  llvm::DenseMap<RegisterName, Register> registers_;
  std::deque<Multiply> products_;
  std::vector<FusableSum> sums_;
  std::vector<SumSource> sources_;
};

}  // namespace

Fusions findFusions(llvm::ArrayRef<ptx::Statement> statements, const ptx::ParsedFunction* source,
                    FormOf formOf) {
  return FusionFinder(source, formOf).run(statements);
}

}  // namespace hostwarp::compiler::lowering
