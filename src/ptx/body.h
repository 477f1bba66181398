// The statements of a function's body. Throws ptx::PtxError.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <variant>
#include <vector>

#include "ptx/constants.h"
#include "ptx/module.h"
#include "ptx/words.h"

namespace hostwarp::ptx {

struct Statement;

// What a name means. Empty for a name of the module, and for a special register.
struct Binding {
  const ParsedVariable* variable = nullptr;
  Statement* statement = nullptr;  // A Label, TargetList or Prototype.
  uint32_t index = 0;              // In the variable's range.

  explicit operator bool() const { return variable || statement; }
};

struct Operand {
  enum class Kind : uint8_t {
    Name,      // %r1, !%p, %tid.x, table+8; `constant` is the offset
    Constant,  // 7
    Sink,      // _
    Address,   // [a] or [a, b]; the elements are what the brackets hold
    Element,   // table[i]; the one element is the index
    Vector,    // {a, b}
    List,      // (a, b), in a call
    Pair,      // a|b
  };

  Kind kind = Kind::Name;
  bool isNegated = false;  // By ! or -.
  std::string_view name;
  std::string_view suffix;  // .x, .b3
  Constant constant;
  Binding binding;
  std::vector<Operand> elements;
};

struct Instruction {
  std::string_view opcode;    // ld
  std::string_view mnemonic;  // ld.global.u32, as written: there may be space between its words.
  std::unique_ptr<Operand> guard;
  std::vector<Operand> operands;

  bool is(Opcode wanted) const { return opcode == wanted.text(); }
  bool isOneOf(std::initializer_list<Opcode> choices) const {
    return std::ranges::any_of(choices, [&](Opcode choice) { return is(choice); });
  }
};

struct Label {
  std::string_view name;
  bool isUsed = false;  // Set when names are bound. Most labels of a debug build are not.
};
// .branchtargets or .calltargets.
struct TargetList {
  std::string_view name;
  std::vector<Operand> targets;
};
struct Prototype {
  std::string_view name;
  std::unique_ptr<ParsedFunction> signature;
};
struct Declaration {
  std::vector<ParsedVariable> variables;
};
struct ScopeStart {};
struct ScopeEnd {};
struct SourcePlace {
  uint32_t file = 0, line = 0, column = 0;

  friend auto operator<=>(const SourcePlace&, const SourcePlace&) = default;
};
// .loc
struct SourceLocation {
  SourcePlace place;
  std::optional<SourcePlace> inlinedAt;
  std::string_view functionName;  // Then a label in ParsedModule::debugStrings,
  uint64_t nameOffset = 0;        // and the distance from it.
};

struct Statement {
  uint32_t line = 0;
  std::variant<Instruction, Label, TargetList, Prototype, Declaration, ScopeStart, ScopeEnd,
               SourceLocation>
      content;
};

// Binds no names. Braces need not balance: inline PTX may leave a scope open for another string.
std::vector<Statement> parseStatements(std::string_view text, uint32_t firstLine = 1);

// With its names bound, and without its own braces.
std::vector<Statement> parseBody(const ParsedFunction& function);

// The name under which the module lists a .global or .const variable that a body declares.
std::string hoistedName(const ParsedModule& module, const ParsedVariable& declared);

// The operand of a call that names the function, or null if there is none.
const Operand* calleeOf(const Instruction& call);

}  // namespace hostwarp::ptx
