#include "ptx/availability.h"

#include "ptx/lexer.h"

namespace hostwarp::ptx {
namespace {

bool isPredicate(const Operand& operand) {
  return operand.binding.variable && operand.binding.variable->type == Type::Pred;
}

// Some features are newer than their instruction, and only the operands show that they are used.
Since sinceOperands(const Instruction& instruction, const Form& form) {
  const std::vector<Operand>& operands = instruction.operands;

  const bool hasThreeSources = instruction.isOneOf({"min", "max"}) && operands.size() == 4;
  if (hasThreeSources) return {100, 88};
  const bool arrivesWithCount = instruction.is("mbarrier") && operands.size() == 3 &&
                                (form.has("arrive") || form.has("arrive_drop"));
  if (arrivesWithCount && !form.has("noComplete")) return {90, 78};
  const bool mayIgnoreSource =
      instruction.is("cp") && operands.size() > 3 && isPredicate(operands[3]);
  return mayIgnoreSource ? Since{80, 75} : Since{};
}

void requireRegisters(const Operand& operand, const Dialect& dialect, uint32_t line) {
  for (const Operand& element : operand.elements) requireRegisters(element, dialect, line);
  if (operand.binding || !operand.name.starts_with('%')) return;
  if (const SpecialRegister* special = findSpecialRegister(operand.name))
    dialect.require(special->since, operand.name, line);
}

}  // namespace

void requireAvailable(const Instruction& instruction, const Form& form, const Dialect& dialect,
                      uint32_t line) {
  const auto refuse = [&](const std::string& cause) {
    throw PtxError(line, inQuotes(instruction.mnemonic) + cause);
  };
  Since since = form.since;
  since.include(sinceOperands(instruction, form));
  dialect.require(since, instruction.mnemonic, line);
  for (const Operand& operand : instruction.operands) requireRegisters(operand, dialect, line);

  const abi::Architecture& target = dialect.target;
  if (form.needsSpecificTarget && target.reach == abi::Architecture::Reach::Portable)
    refuse(" needs the target sm_" + target.text() + "a");
  const bool countsOnLockstep = instruction.isOneOf({"shfl", "vote"}) && !form.has("sync");
  if (countsOnLockstep && target.capability >= 70 && dialect.version >= 64 &&
      dialect.version != Dialect::kAnyVersion)
    refuse(" needs .sync for sm_70 and later");
}

}  // namespace hostwarp::ptx
