// Matches mnemonics against the table in instructions.def.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "ptx/dialect.h"
#include "ptx/types.h"
#include "ptx/words.h"

namespace hostwarp::ptx {

// What an instruction does besides writing registers, which decides how its guard is lowered.
enum class Behavior : uint8_t {
  Pure,    // Nothing: it can always run, with the guard choosing what is written.
  Effect,  // It must be branched round.
  Branch,  // It uses the guard itself.
};

struct Form {
  uint32_t row = 0;  // Among the table's PTX_FORM rows.
  Behavior behavior = Behavior::Pure;
  std::vector<std::string_view> modifiers;  // Without their dots, in order, types included.
  std::vector<Type> types;
  Since since;
  bool needsSpecificTarget = false;

  bool has(Modifier modifier) const {
    return std::ranges::find(modifiers, modifier.text()) != modifiers.end();
  }
};

// The form has the modifiers too that an old dialect implies. Empty if we do not support it.
std::optional<Form> findForm(std::string_view mnemonic, uint32_t line, const Dialect& dialect);
// The same, but throws a PtxError that names the instruction, and the word at fault if there is
// one.
Form decodeForm(std::string_view mnemonic, uint32_t line, const Dialect& dialect = {});

// Throws unless each of its words could be PTX for sm_90, supported or not.
void checkVocabulary(std::string_view mnemonic, uint32_t line);

struct SpecialRegister {
  std::string_view name;  // A vector's has no component, and a numbered family's no number.
  Since since;
};

std::span<const SpecialRegister> specialRegisters();
// Null if there is no such register.
const SpecialRegister* findSpecialRegister(std::string_view name);

}  // namespace hostwarp::ptx
