// The text of an inline PTX statement, as LLVM holds it.
#pragma once

#include <string>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/IR/Constants.h>

#include "ptx/error.h"

namespace hostwarp::compiler {

// Prefixes a statement in our headers that is accepted for every device, because NVIDIA's header
// has a fallback there for older GPUs.
constexpr llvm::StringRef kForEveryDevice = "/* for every device */";

// Operand 3 becomes the register %$3, which no program can declare by accident.
constexpr std::string_view kOperandPrefix = "%$";

inline std::string nameOfOperand(size_t number) {
  return std::string(kOperandPrefix) + std::to_string(number);
}

// The text of a constant input, or else empty. As text, a constant can also be an offset, a size or
// part of a name.
inline std::string literalFor(const llvm::Value& input) {
  const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(&input);
  const bool isLiteral = constant && constant->getBitWidth() > 1 && constant->getBitWidth() <= 64;
  return isLiteral ? std::to_string(constant->getSExtValue()) : "";
}

// Replaces $N and ${N:modifier} by `operands[N]`, and undoes LLVM's escapes.
inline std::string substitute(llvm::StringRef text, llvm::ArrayRef<std::string> operands) {
  std::string result;
  while (!text.empty()) {
    const llvm::StringRef plain = text.take_until([](char c) { return c == '$'; });
    result += plain;
    text = text.drop_front(plain.size());
    if (!text.consume_front("$")) break;
    const size_t escape = llvm::StringRef("$()|").find(text.empty() ? '\0' : text.front());
    if (escape != llvm::StringRef::npos) {
      result += "${}|"[escape];
      text = text.drop_front();
      continue;
    }
    if (text.consume_front("{:uid}")) continue;  // Labels are local to their string anyway.
    const bool isBraced = text.consume_front("{");
    size_t number = 0;
    if (text.consumeInteger(10, number) || number >= operands.size())
      throw ptx::PtxError(1 + llvm::count(result, '\n'), "an operand's number is not valid");
    if (isBraced) text = text.split('}').second;
    result += operands[number];
  }
  return result;
}

}  // namespace hostwarp::compiler
