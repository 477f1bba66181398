#include "ptx/debug_info.h"

#include <charconv>

#include "ptx/lexer.h"

namespace hostwarp::ptx {
namespace {

// Compilers write a path as a string of C, with other unusual bytes in octal.
std::string unescaped(std::string_view text) {
  constexpr std::string_view kLetters = "abfnrtv", kControls = "\a\b\f\n\r\t\v";
  std::string result;
  while (!text.empty()) {
    const bool isEscape = text.size() > 1 && text.starts_with('\\');
    text.remove_prefix(isEscape);
    unsigned char byte = text.front();
    const std::string_view digits = text.substr(0, isEscape ? 3 : 0);
    const size_t octalDigits =
        std::from_chars(digits.begin(), digits.end(), byte, 8).ptr - digits.begin();
    if (const size_t letter = kLetters.find(text.front()); isEscape && letter != kLetters.npos)
      byte = kControls[letter];
    result += static_cast<char>(byte);
    text.remove_prefix(std::max<size_t>(octalDigits, 1));
  }
  return result;
}

}  // namespace

std::string pathOfFile(const ParsedModule& module, uint32_t number) {
  const auto found = module.files.find(number);
  return found == module.files.end() ? "" : unescaped(found->second);
}

// The section has labels, and lists of .b8.
InlinedNames::InlinedNames(const ParsedModule& module) {
  for (Lexer lexer(module.debugStrings); !lexer.at(TokenKind::End);) {
    if (lexer.at(TokenKind::Number))
      bytes_ += static_cast<char>(parseCount(lexer));
    else if (lexer.at(TokenKind::Name))
      labels_.emplace(lexer.take(), bytes_.size());
    else
      lexer.take();
  }
}

std::string InlinedNames::of(const SourceLocation& location) const {
  const auto label = labels_.find(location.functionName);
  const uint64_t start = (label == labels_.end() ? 0 : label->second) + location.nameOffset;
  const bool isKnown = label != labels_.end() || location.functionName == ".debug_str";
  return isKnown && start < bytes_.size() ? &bytes_[start] : "";
}

}  // namespace hostwarp::ptx
