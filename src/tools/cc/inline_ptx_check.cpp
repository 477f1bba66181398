#include "tools/cc/inline_ptx_check.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "compiler/ptx/inline_text.h"
#include "image/device_choice.h"
#include "ptx/availability.h"
#include "ptx/lexer.h"
#include "tools/cc/options.h"

namespace hostwarp::cc {
namespace {

std::string textOf(const llvm::CallInst& call, llvm::StringRef pattern) {
  const llvm::Type* result = call.getType();
  const unsigned outputs =
      result->isStructTy() ? result->getStructNumElements() : !result->isVoidTy();
  CommandWords operands;
  for (unsigned number = 0; number < outputs + call.arg_size(); ++number) {
    const std::string literal =
        number < outputs ? "" : compiler::literalFor(*call.getArgOperand(number - outputs));
    operands.push_back(literal.empty() ? compiler::nameOfOperand(number) : literal);
  }
  return compiler::substitute(pattern, operands);
}

bool definesLabel(const std::vector<ptx::Statement>& statements, std::string_view name) {
  return llvm::any_of(statements, [&](const ptx::Statement& statement) {
    const auto* label = std::get_if<ptx::Label>(&statement.content);
    return label && label->name == name;
  });
}

void check(const std::string& text, const ptx::Dialect& dialect) {
  const std::vector<ptx::Statement> statements = ptx::parseStatements(text);
  for (const auto& [line, content] : statements) {
    const auto* instruction = std::get_if<ptx::Instruction>(&content);
    if (!instruction) continue;
    if (const auto form = ptx::findForm(instruction->mnemonic, line, dialect))
      ptx::requireAvailable(*instruction, *form, dialect, line);
    else if (dialect.target.capability <= ptx::kNewestKnownTarget)
      ptx::checkVocabulary(instruction->mnemonic, line);

    if (instruction->is("bra") && !instruction->operands.empty() &&
        !definesLabel(statements, instruction->operands[0].name))
      throw ptx::PtxError(line,
                          "the label is not in this asm statement. Unlike nvcc, clang cannot jump "
                          "from one to another; join them, or write `if (...) goto` in C++");
  }
}

}  // namespace

void checkInlinePtx(const llvm::Module& code, const abi::Architecture& target,
                    const std::string& source) {
  // Our headers count on what every emulated GPU has.
  ptx::Dialect dialect{.target = target};
  dialect.target.capability = std::max(target.capability, *image::emulatedCapabilities().begin());

  for (const llvm::Function& function : code) {
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      // Inline PTX with no source location is our own, made from an intrinsic.
      if (!call || !call->isInlineAsm() || !call->hasMetadata("srcloc")) continue;
      const llvm::StringRef pattern =
          llvm::cast<llvm::InlineAsm>(call->getCalledOperand())->getAsmString();
      try {
        if (!pattern.starts_with(compiler::kForEveryDevice)) check(textOf(*call, pattern), dialect);
      } catch (const ptx::PtxError& error) {
        throw CcFailure(source + ": in " + llvm::demangle(function.getName()) + ", inline PTX " +
                        ptx::inQuotes(pattern) + ", " + error.what());
      }
    }
  }
}

}  // namespace hostwarp::cc
