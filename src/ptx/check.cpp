#include <algorithm>
#include <unordered_set>

#include "ptx/body.h"
#include "ptx/forms.h"
#include "ptx/lexer.h"

namespace hostwarp::ptx {
namespace {

// NVIDIA's driver refuses these too.
void checkAscii(std::string_view text) {
  const auto* found = std::ranges::find_if(text, [](unsigned char c) { return c > 0x7f; });
  if (found != text.end())
    throw Error(1 + std::count(text.begin(), found, '\n'), "PTX must be ASCII, even in comments");
}

void checkDeclared(const Module& module, const Operand& operand, uint32_t line) {
  for (const Operand& element : operand.elements) checkDeclared(module, element, line);
  const std::string_view name = operand.name;
  if (name.empty() || operand.binding || module.findVariable(name) || module.findFunction(name))
    return;
  if (findSpecialRegister(name).empty()) throw Error(line, quoted(name) + " is not declared");
}

}  // namespace

void checkSyntax(const Module& module) {
  checkAscii(module.text);
  std::unordered_set<std::string_view> checked;
  for (const Function& function : module.functions)
    for (const auto& [line, content] : parseBody(function)) {
      const auto* instruction = std::get_if<Instruction>(&content);
      if (!instruction) continue;
      if (module.target <= kNewestKnownTarget && checked.insert(instruction->mnemonic).second)
        checkVocabulary(instruction->mnemonic, line);
      if (instruction->guard) checkDeclared(module, *instruction->guard, line);
      for (const Operand& operand : instruction->operands) checkDeclared(module, operand, line);
    }
}

}  // namespace hostwarp::ptx
