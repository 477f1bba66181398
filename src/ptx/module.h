// The index of a PTX module: everything but the insides of function bodies. All of it points into
// the text, which must outlive it. Every function here throws ptx::Error.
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

enum class Linkage : uint8_t { Internal, Visible, Weak, Common, Extern };

struct Symbol {
  std::string_view name;
  Linkage linkage = Linkage::Internal;
  uint32_t line = 0;
};

// Writes `bytes` bytes of (address of `symbol` + `addend`), from its `firstByte` up, at `offset`.
struct Relocation {
  uint64_t offset = 0;
  std::string_view symbol;  // A variable, function or kernel.
  int64_t addend = 0;
  uint8_t firstByte = 0;
  uint8_t bytes = 8;
};

// A variable, a register or a parameter.
struct Variable : Symbol {
  Space space = Space::Global;
  Type type = Type::B8;
  uint32_t vectorWidth = 1;
  uint32_t alignment = 1;
  uint64_t bytes = 0;  // 0 for `name[]` with no initialiser, such as dynamic shared memory.
  bool isManaged = false;
  std::optional<uint32_t> range;  // `%r<5>` declares %r0 to %r4.
  uint64_t offset = 0;            // Of a kernel's parameter, in the parameter buffer.
  std::vector<uint8_t> initial;   // May be shorter than `bytes`; the rest is zero.
  std::vector<Relocation> relocations;
};

using Extent = std::array<uint32_t, 3>;

struct Directives {
  std::optional<Extent> maxThreads;       // .maxntid
  std::optional<Extent> requiredThreads;  // .reqntid
  std::optional<Extent> requiredCluster;  // .reqnctapercluster
  std::optional<uint32_t> maxClusterRank;
  uint32_t maxRegisters = 0;  // .maxnreg
  uint32_t leastBlocks = 0;   // .minnctapersm
  bool explicitCluster = false;
  bool blocksAreClusters = false;
};

// A kernel or a device function.
struct Function : Symbol {
  bool isKernel = false;
  std::vector<Variable> results, parameters;
  uint64_t parameterBytes = 0;  // Of a kernel's parameter buffer.
  Directives directives;
  std::string_view body;  // With its braces. Empty if it is only declared.
  uint32_t bodyLine = 0;
  // Old PTX may declare a kernel's parameters in its body, and its registers and local variables
  // outside it.
  bool hasParametersInBody = false;
  std::vector<Variable> outerVariables;
  std::string_view aliasOf;  // Set by .alias, which also copies the other function's body here.

  bool isDefined() const { return !body.empty(); }
};

struct Module {
  std::string_view text;
  Dialect dialect;
  bool mayFuse = true;  // Products with sums. The assembler does not, in a debug build.
  // Each name appears once: a definition replaces its declarations. The .global and .const
  // variables that bodies declare are here too, as internal ones.
  std::vector<Variable> variables;
  std::vector<Function> functions;
  std::map<uint32_t, std::string_view> files;  // From .file.
  std::string_view debugStrings;               // The body of .section .debug_str.

  const Variable* findVariable(std::string_view name) const;
  const Function* findFunction(std::string_view name) const;

  std::unordered_map<std::string_view, uint32_t> variableIndex, functionIndex;
  std::vector<std::shared_ptr<const std::string>> hoistedNames;
};

// Takes time linear in the text, and little for bodies. The text ends at its first NUL, if any.
Module indexModule(std::string_view text);

// Reads no more than the .version and .target at the start.
Dialect dialectOf(std::string_view text);

// Parses every body, and fails on a name that is not declared, a word that is not PTX, or what the
// dialect lacks. Sound PTX that we do not support passes: it fails only the kernels that reach it.
void checkSyntax(const Module& module);

// What one body refers to, each in order of first use.
struct Uses {
  std::vector<const Variable*> variables;  // Of the module, in any state space.
  std::vector<const Function*> called;
  std::vector<const Function*> addressed;  // Named other than as the target of a call.
  std::vector<Variable> ownShared;         // The .shared variables that the body declares.
  uint64_t localBytes = 0;                 // The .local variables that it declares.
  // It may then reach each function whose address any body or initial value of the program takes.
  bool callsIndirectly = false;
};
Uses findUses(const Module& module, const Function& function);

// The name of a symbol among the units of a linked program, as compiled kernels ask the runtime
// for it. File-local names of every unit but the first get a suffix that no PTX name can have.
inline std::string linkedName(const Symbol& symbol, size_t unit) {
  std::string name(symbol.name);
  if (symbol.linkage == Linkage::Internal && unit != 0) name += "." + std::to_string(unit);
  return name;
}

}  // namespace hostwarp::ptx
