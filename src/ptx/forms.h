// Matches mnemonics against the table in instructions.def.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "ptx/types.h"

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
};

// Throws an Error that names the instruction, and the word at fault if there is one.
Form decodeForm(std::string_view mnemonic, uint32_t line);

// Throws unless each of its words could be PTX for sm_90, supported or not.
void checkVocabulary(std::string_view mnemonic, uint32_t line);

// Vectors are listed without a component, and numbered families without their number.
std::span<const std::string_view> specialRegisters();
// Returns the entry of that list, or nothing.
std::string_view findSpecialRegister(std::string_view name);

}  // namespace hostwarp::ptx
