// The index of a PTX module: everything but the insides of function bodies. All of it points into
// the text, which must outlive it. Every function here throws ptx::PtxError.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ptx/dialect.h"
#include "ptx/error.h"
#include "ptx/types.h"

namespace hostwarp::ptx {

enum class LinkDirective : uint8_t { Internal, Visible, Weak, Common, Extern };

struct ParsedSymbol {
  std::string_view name;
  LinkDirective linkage = LinkDirective::Internal;
  uint32_t line = 0;
};

// Writes `bytes` bytes of (address of `symbol` + `addend`), from its `firstByte` up, at `offset`.
struct AddressInitializer {
  uint64_t offset = 0;
  std::string_view symbol;  // A variable, function or kernel.
  int64_t addend = 0;
  uint8_t firstByte = 0;
  uint8_t bytes = 8;
};

// A variable, a register or a parameter.
struct ParsedVariable : ParsedSymbol {
  StateSpace space = StateSpace::Global;
  Type type = Type::B8;
  uint32_t vectorWidth = 1;
  uint32_t alignment = 1;
  uint64_t bytes = 0;  // 0 for `name[]` with no initialiser, such as dynamic shared memory.
  bool isManaged = false;
  std::optional<uint32_t> range;  // `%r<5>` declares %r0 to %r4.
  uint64_t offset = 0;            // Of a kernel's parameter, in the parameter buffer.
  std::vector<uint8_t> initial;   // May be shorter than `bytes`; the rest is zero.
  std::vector<AddressInitializer> relocations;
};

using Dimensions = std::array<uint32_t, 3>;

struct Directives {
  std::optional<Dimensions> maxThreads;       // .maxntid
  std::optional<Dimensions> requiredThreads;  // .reqntid
  std::optional<Dimensions> requiredCluster;  // .reqnctapercluster
  std::optional<uint32_t> maxClusterRank;
  uint32_t maxRegisters = 0;  // .maxnreg
  uint32_t leastBlocks = 0;   // .minnctapersm
  bool explicitCluster = false;
  bool blocksAreClusters = false;
};

// A kernel or a device function.
struct ParsedFunction : ParsedSymbol {
  bool isKernel = false;
  std::vector<ParsedVariable> results, parameters;
  uint64_t parameterBytes = 0;  // Of a kernel's parameter buffer.
  Directives directives;
  std::string_view body;  // With its braces. Empty if it is only declared.
  uint32_t bodyLine = 0;
  // Old PTX may declare a kernel's parameters in its body, and its registers and local variables
  // outside it.
  bool hasParametersInBody = false;
  std::vector<ParsedVariable> outerVariables;
  std::string_view aliasOf;  // Set by .alias, which also copies the other function's body here.

  bool isDefined() const { return !body.empty(); }
};

struct ParsedModule {
  std::string_view text;
  Dialect dialect;
  bool mayFuse = true;  // Products with sums. The assembler does not, in a debug build.
  // Each name appears once: a definition replaces its declarations. The .global and .const
  // variables that bodies declare are here too, as internal ones.
  std::vector<ParsedVariable> variables;
  std::vector<ParsedFunction> functions;
  std::map<uint32_t, std::string_view> files;  // From .file.
  std::string_view debugStrings;               // The body of .section .debug_str.

  const ParsedVariable* findVariable(std::string_view name) const;
  const ParsedFunction* findFunction(std::string_view name) const;

  std::unordered_map<std::string_view, uint32_t> variableIndex, functionIndex;
  std::vector<std::shared_ptr<const std::string>> hoistedNames;
};

// Takes time linear in the text, and little for bodies. The text ends at its first NUL, if any.
ParsedModule indexModule(std::string_view text);

// Reads no more than the .version and .target at the start.
Dialect dialectOf(std::string_view text);

// Parses every body, and fails on a name that is not declared, a word that is not PTX, or what the
// dialect lacks. Sound PTX that we do not support passes: it fails only the kernels that reach it.
void checkSyntax(const ParsedModule& module);

// What one body refers to, each in order of first use.
struct Uses {
  std::vector<const ParsedVariable*> variables;  // Of the module, in any state space.
  std::vector<const ParsedFunction*> called;
  std::vector<const ParsedFunction*> addressed;  // Named other than as the target of a call.
  std::vector<ParsedVariable> ownShared;         // The .shared variables that the body declares.
  uint64_t localBytes = 0;                       // The .local variables that it declares.
  // It may then reach each function whose address any body or initial value of the program takes.
  bool callsIndirectly = false;
};
Uses findUses(const ParsedModule& module, const ParsedFunction& function);

// The name of a symbol among the units of a linked program, as compiled kernels ask the runtime
// for it. File-local names of every unit but the first get a suffix that no PTX name can have.
inline std::string linkedName(const ParsedSymbol& symbol, size_t unit) {
  std::string name(symbol.name);
  if (symbol.linkage == LinkDirective::Internal && unit != 0) name += "." + std::to_string(unit);
  return name;
}

}  // namespace hostwarp::ptx
