// Opcodes and modifiers as our own code spells them. One that instructions.def lacks fails the
// build.
#pragma once

#include <algorithm>
#include <string_view>

#include "ptx/vocabulary.h"

namespace hostwarp::ptx {

// Never defined. The compiler names it when a word is misspelt.
void thisWordIsNotInInstructionsDef();

template <const auto& kVocabulary>
class KnownWord {
 public:
  // No word at all.
  constexpr KnownWord() = default;
  consteval KnownWord(const char* text) : text_(text) {
    if (!exists(text_)) thisWordIsNotInInstructionsDef();
  }

  static constexpr bool exists(std::string_view text) {
    return std::ranges::binary_search(kVocabulary, text);
  }

  constexpr std::string_view text() const { return text_; }
  constexpr bool empty() const { return text_.empty(); }

  friend constexpr bool operator==(KnownWord, KnownWord) = default;

 private:
  std::string_view text_;
};

using Opcode = KnownWord<kOpcodes>;
using Modifier = KnownWord<kModifiers>;  // Without its dot.

}  // namespace hostwarp::ptx
