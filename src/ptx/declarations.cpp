#include "ptx/declarations.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "ptx/constants.h"

namespace hostwarp::ptx {
namespace {

std::optional<StateSpace> spaceNamed(std::string_view name) {
  if (name == ".reg") return StateSpace::Reg;
  if (name == ".param") return StateSpace::Param;
  if (name == ".local") return StateSpace::Local;
  if (name == ".shared") return StateSpace::Shared;
  if (name == ".const") return StateSpace::Const;
  if (name == ".global" || name == ".tex") return StateSpace::Global;
  return std::nullopt;
}

uint32_t parseAlignment(Lexer& lexer) {
  const uint32_t alignment = parseCount(lexer, 1U << 30);
  if (!std::has_single_bit(alignment)) lexer.fail("an alignment must be a power of two");
  return alignment;
}

// What follows the word .attribute.
void parseManagedAttribute(Lexer& lexer) {
  lexer.expect("(");
  do {
    if (lexer.at(".unified")) lexer.fail("the attribute .unified is not supported");
    lexer.expect(".managed");
  } while (lexer.accept(","));
  lexer.expect(")");
}

// All that comes before the name. `bytes` is then that of one element.
ParsedVariable parseQualifiers(Lexer& lexer) {
  ParsedVariable variable;
  std::optional<StateSpace> space;
  std::optional<Type> type;
  while (lexer.at(TokenKind::Dotted)) {
    const std::string_view word = lexer.peek().text;
    if (lexer.accept(".align")) {
      variable.alignment = parseAlignment(lexer);
    } else if (lexer.accept(".attribute")) {
      parseManagedAttribute(lexer);
      variable.isManaged = true;
    } else if (lexer.accept(".ptr")) {  // A promise about what it points to.
      if (spaceNamed(lexer.peek().text)) lexer.take();
      if (lexer.accept(".align")) parseAlignment(lexer);
    } else if (word == ".v2" || word == ".v4") {
      variable.vectorWidth = lexer.take()[2] - '0';
    } else if (!space && (space = spaceNamed(word))) {
      if (lexer.take() == ".const") skipConstantBank(lexer);
    } else {
      if (type || !(type = typeNamed(word))) lexer.expected(type ? "a name" : "a type");
      lexer.take();
    }
  }
  if (!space) lexer.expected("a state space");
  if (!type) lexer.expected("a type");
  variable.space = *space;
  variable.type = *type;
  variable.bytes = bytesOf(*type) * variable.vectorWidth;
  variable.alignment = std::max<uint32_t>(variable.alignment, variable.bytes);
  return variable;
}

// Returns the size of a row if the first dimension is left open, and 0 otherwise.
uint64_t parseNameAndShape(Lexer& lexer, ParsedVariable& variable) {
  variable.line = lexer.line();
  variable.name = lexer.expect(TokenKind::Name, "a name");
  if (lexer.accept("<")) {
    variable.range = parseCount(lexer);
    lexer.expect(">");
  }
  bool isOpen = false;
  for (bool isFirst = true; lexer.accept("["); isFirst = false) {
    if (isFirst && lexer.accept("]")) {
      isOpen = true;
      continue;
    }
    const Constant count = parseConstant(lexer);
    if (isFloat(count.type) ||
        __builtin_mul_overflow(variable.bytes, count.bits, &variable.bytes) ||
        variable.bytes > kMaxVariableBytes)
      lexer.fail("the size of " + inQuotes(variable.name) + " is not valid");
    lexer.expect("]");
  }
  return isOpen ? std::exchange(variable.bytes, 0) : 0;
}

// Reads initial values. Like NVIDIA's assembler, it pads no inner list that is short.
class InitialValueParser {
 public:
  InitialValueParser(Lexer& lexer, ParsedVariable& variable)
      : lexer_(lexer), variable_(variable), elementBytes_(bytesOf(variable.type)) {}

  void parse() {
    if (!lexer_.accept("{")) return parseElement();
    const Lexer::Nesting nesting(lexer_);
    if (lexer_.accept("}")) return;
    do parse();
    while (lexer_.accept(","));
    lexer_.expect("}");
  }

 private:
  bool atAddress() const { return lexer_.at(TokenKind::Name) && !lexer_.at("WARP_SZ"); }

  void parseElement() {
    if (atAddress()) return parseAddress(0, elementBytes_);
    if (!lexer_.at(TokenKind::Number)) return append(parseConstant(lexer_).bitsAs(variable_.type));
    const Constant first = parseLiteral(lexer_);
    if (lexer_.accept("(")) return parseMasked(first.bits);
    append(continueConstant(lexer_, first).bitsAs(variable_.type));
  }

  // `0xFF00(value)` is the second byte of the value.
  void parseMasked(uint64_t mask) {
    const unsigned byte = std::countr_zero(mask) / 8;
    if (mask == 0 || mask != uint64_t{0xff} << 8 * byte) lexer_.fail("a mask must cover one byte");
    if (atAddress())
      parseAddress(byte, 1);
    else
      append((parseConstant(lexer_).bits & mask) >> 8 * byte);
    lexer_.expect(")");
  }

  void parseAddress(unsigned firstByte, unsigned bytes) {
    std::string_view symbol = lexer_.take();
    if (symbol == "generic" && lexer_.accept("(")) {
      symbol = lexer_.expect(TokenKind::Name, "a name");
      lexer_.expect(")");
    }
    variable_.relocations.push_back({variable_.initial.size(), symbol, parseOffset(lexer_),
                                     static_cast<uint8_t>(firstByte),
                                     static_cast<uint8_t>(std::min(bytes, 8U))});
    append(0);
  }

  void append(uint64_t bits) {
    for (unsigned byte = 0; byte < elementBytes_; ++byte, bits >>= 8)
      variable_.initial.push_back(static_cast<uint8_t>(bits));
  }

  Lexer& lexer_;
  ParsedVariable& variable_;
  unsigned elementBytes_;
};

void parseInitialValue(Lexer& lexer, ParsedVariable& variable, uint64_t openRowBytes) {
  if ((variable.space != StateSpace::Global && variable.space != StateSpace::Const) ||
      variable.linkage == LinkDirective::Extern)
    lexer.fail(inQuotes(variable.name) + " cannot have an initial value");
  if (infoOf(variable.type).kind == TypeKind::Opaque) {
    lexer.takeBlock();
    return;
  }
  InitialValueParser(lexer, variable).parse();
  if (openRowBytes)
    variable.bytes = (variable.initial.size() + openRowBytes - 1) / openRowBytes * openRowBytes;
  if (variable.initial.size() > variable.bytes)
    lexer.fail(inQuotes(variable.name) + " has more initial values than elements");
}

std::vector<ParsedVariable> parseParameters(Lexer& lexer) {
  std::vector<ParsedVariable> parameters;
  if (!lexer.accept("(") || lexer.accept(")")) return parameters;
  do {
    ParsedVariable& parameter = parameters.emplace_back(parseQualifiers(lexer));
    if (parameter.space != StateSpace::Param && parameter.space != StateSpace::Reg)
      lexer.fail("a parameter must be .param or .reg");
    parseNameAndShape(lexer, parameter);
  } while (lexer.accept(","));
  lexer.expect(")");
  return parameters;
}

Dimensions parseExtent(Lexer& lexer) {
  Dimensions extent{1, 1, 1};
  size_t axis = 0;
  do extent[axis++] = parseCount(lexer);
  while (axis < extent.size() && lexer.accept(","));
  return extent;
}

bool acceptRegisterHint(Lexer& lexer) {
  constexpr std::string_view kHints[] = {".maxnctapersm", ".abi_preserve", ".abi_preserve_control"};
  return std::ranges::any_of(kHints, [&](std::string_view hint) { return lexer.accept(hint); });
}

void parseDirectives(Lexer& lexer, Directives& directives) {
  for (;;) {
    if (lexer.accept(".maxntid"))
      directives.maxThreads = parseExtent(lexer);
    else if (lexer.accept(".reqntid"))
      directives.requiredThreads = parseExtent(lexer);
    else if (lexer.accept(".reqnctapercluster"))
      directives.requiredCluster = parseExtent(lexer);
    else if (lexer.accept(".maxclusterrank"))
      directives.maxClusterRank = parseCount(lexer);
    else if (lexer.accept(".explicitcluster"))
      directives.explicitCluster = true;
    else if (lexer.accept(".blocksareclusters"))
      directives.blocksAreClusters = true;
    else if (lexer.accept(".maxnreg"))
      directives.maxRegisters = parseCount(lexer);
    else if (lexer.accept(".minnctapersm"))
      directives.leastBlocks = parseCount(lexer);
    else if (acceptRegisterHint(lexer))
      parseCount(lexer);
    else if (lexer.accept(".pragma"))
      skipPragma(lexer);
    else if (!lexer.accept(".noreturn"))
      return;
  }
}

}  // namespace

LinkDirective parseLinkage(Lexer& lexer) {
  if (lexer.accept(".visible")) return LinkDirective::Visible;
  if (lexer.accept(".extern")) return LinkDirective::Extern;
  if (lexer.accept(".weak")) return LinkDirective::Weak;
  if (lexer.accept(".common")) return LinkDirective::Common;
  return LinkDirective::Internal;
}

bool atVariables(const Lexer& lexer) { return spaceNamed(lexer.peek().text) || lexer.at(".align"); }

std::vector<ParsedVariable> parseVariables(Lexer& lexer, LinkDirective linkage) {
  ParsedVariable common = parseQualifiers(lexer);
  common.linkage = linkage;
  std::vector<ParsedVariable> variables;
  do {
    ParsedVariable& variable = variables.emplace_back(common);
    const uint64_t openRowBytes = parseNameAndShape(lexer, variable);
    if (lexer.accept("=")) parseInitialValue(lexer, variable, openRowBytes);
  } while (lexer.accept(","));
  lexer.expect(";");
  return variables;
}

void parseSignature(Lexer& lexer, ParsedFunction& function) {
  if (lexer.accept(".attribute")) parseManagedAttribute(lexer);
  if (!function.isKernel) function.results = parseParameters(lexer);
  function.line = lexer.line();
  function.name = lexer.expect(TokenKind::Name, "a name");
  function.parameters = parseParameters(lexer);
  parseDirectives(lexer, function.directives);
}

void skipConstantBank(Lexer& lexer) {
  if (!lexer.accept("[")) return;
  parseCount(lexer);
  lexer.expect("]");
}

void skipPragma(Lexer& lexer) {
  do lexer.expect(TokenKind::String, "a string");
  while (lexer.accept(","));
  lexer.expect(";");
}

}  // namespace hostwarp::ptx
