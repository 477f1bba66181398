#include <algorithm>
#include <unordered_map>

#include "ptx/availability.h"
#include "ptx/lexer.h"
#include "ptx/operand_types.h"

namespace hostwarp::ptx {
namespace {

// NVIDIA's driver refuses these too.
void checkAscii(std::string_view text) {
  const auto* found = std::ranges::find_if(text, [](unsigned char c) { return c > 0x7f; });
  if (found != text.end())
    throw PtxError(1 + std::count(text.begin(), found, '\n'),
                   "PTX must be ASCII, even in comments");
}

void checkDeclared(const ParsedModule& module, const Operand& operand, uint32_t line) {
  for (const Operand& element : operand.elements) checkDeclared(module, element, line);
  const std::string_view name = operand.name;
  if (name.empty() || operand.binding || module.findVariable(name) || module.findFunction(name))
    return;
  if (!findSpecialRegister(name)) throw PtxError(line, inQuotes(name) + " is not declared");
}

}  // namespace

void checkSyntax(const ParsedModule& module) {
  checkAscii(module.text);
  std::unordered_map<std::string_view, std::optional<Form>> forms;
  for (const ParsedFunction& function : module.functions)
    for (const auto& [line, content] : parseBody(function)) {
      const auto* instruction = std::get_if<Instruction>(&content);
      if (!instruction) continue;
      const auto [entry, isNew] = forms.try_emplace(instruction->mnemonic);
      std::optional<Form>& form = entry->second;
      if (isNew) form = findForm(instruction->mnemonic, line, module.dialect);
      if (form) {
        requireAvailable(*instruction, *form, module.dialect, line);
        requireOperandTypes(*instruction, *form, line);
      } else if (isNew && module.dialect.target.capability <= kNewestKnownTarget) {
        checkVocabulary(instruction->mnemonic, line);
      }
      if (instruction->guard) checkDeclared(module, *instruction->guard, line);
      for (const Operand& operand : instruction->operands) checkDeclared(module, operand, line);
    }
}

}  // namespace hostwarp::ptx
