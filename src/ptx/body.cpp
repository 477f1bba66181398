#include "ptx/body.h"

#include "ptx/declarations.h"
#include "ptx/scopes.h"

namespace hostwarp::ptx {
namespace {

using Kind = Operand::Kind;

class BodyParser {
 public:
  BodyParser(std::string_view text, uint32_t firstLine) : lexer_(text, firstLine) {}

  std::vector<Statement> parse() && {
    while (!lexer_.at(TokenKind::End)) {
      line_ = lexer_.line();
      parseStatement();
    }
    return std::move(statements_);
  }

 private:
  template <class Content>
  void add(Content content) {
    statements_.push_back({line_, std::move(content)});
  }

  void parseStatement() {
    if (lexer_.at(TokenKind::Name)) {
      const std::string_view word = lexer_.take();
      return lexer_.accept(":") ? parseLabelled(word) : parseInstruction({.opcode = word});
    }
    if (lexer_.accept("@")) {
      Instruction instruction;
      instruction.guard = std::make_unique<Operand>();
      instruction.guard->isNegated = lexer_.accept("!");
      instruction.guard->name = lexer_.expect(TokenKind::Name, "a predicate");
      instruction.opcode = lexer_.expect(TokenKind::Name, "an instruction");
      return parseInstruction(std::move(instruction));
    }
    if (lexer_.accept("{")) return add(ScopeStart{});
    if (lexer_.accept("}")) return add(ScopeEnd{});
    if (lexer_.accept(".loc")) return parseLocation();
    if (lexer_.accept(".pragma")) return skipPragma(lexer_);
    if (lexer_.at("@@") || lexer_.at("#")) return lexer_.skipLine();
    const LinkDirective linkage = parseLinkage(lexer_);
    if (!atVariables(lexer_)) lexer_.expected("a statement");
    add(Declaration{parseVariables(lexer_, linkage)});
  }

  void parseLabelled(std::string_view name) {
    if (lexer_.accept(".callprototype")) {
      auto signature = std::make_unique<ParsedFunction>();
      parseSignature(lexer_, *signature);
      lexer_.expect(";");
      return add(Prototype{name, std::move(signature)});
    }
    if (!lexer_.accept(".branchtargets") && !lexer_.accept(".calltargets")) return add(Label{name});
    TargetList list{name, {}};
    do list.targets.push_back({.name = lexer_.expect(TokenKind::Name, "a target")});
    while (lexer_.accept(","));
    lexer_.expect(";");
    add(std::move(list));
  }

  SourcePlace parsePlace() {
    SourcePlace place;
    for (uint32_t* number : {&place.file, &place.line, &place.column}) *number = parseCount(lexer_);
    return place;
  }

  void parseLocation() {
    const SourcePlace place = parsePlace();
    if (!lexer_.accept(",")) return add(SourceLocation{place, std::nullopt});
    lexer_.expect("function_name");
    const std::string_view name = lexer_.take();
    const uint64_t offset = parseOffset(lexer_);
    lexer_.expect(",");
    lexer_.expect("inlined_at");
    add(SourceLocation{place, parsePlace(), name, offset});
  }

  void parseInstruction(Instruction instruction) {
    std::string_view last = instruction.opcode;
    while (lexer_.at(TokenKind::Dotted))
      if ((last = lexer_.take()) == ".const" && instruction.is("ld")) skipConstantBank(lexer_);
    instruction.mnemonic = std::string_view(instruction.opcode.begin(), last.end());
    isCall_ = instruction.is("call");
    instruction.operands = parseOperands(";", 4);
    add(std::move(instruction));
  }

  std::vector<Operand> parseOperands(std::string_view closer, size_t usualCount) {
    std::vector<Operand> operands;
    if (lexer_.accept(closer)) return operands;
    const Lexer::Nesting nesting(lexer_);
    operands.reserve(usualCount);
    do {
      operands.push_back(parseOperand());
      if (lexer_.accept("|"))
        operands.back() = {.kind = Kind::Pair, .elements = {operands.back(), parseOperand()}};
    } while (lexer_.accept(","));
    lexer_.expect(closer);
    return operands;
  }

  static bool atName(const Lexer& lexer) {
    return lexer.at(TokenKind::Name) && !lexer.at("WARP_SZ");
  }

  Operand parseOperand() {
    if (atName(lexer_)) return parseNamed();
    if (lexer_.accept("[")) {
      Operand address{.kind = Kind::Address, .elements = parseOperands("]", 1)};
      if (address.elements.empty()) lexer_.fail("an address is empty");
      lexer_.accept(".unified");
      return address;
    }
    if (lexer_.accept("{")) return {.kind = Kind::Vector, .elements = parseOperands("}", 4)};
    if (isCall_ && lexer_.accept("("))
      return {.kind = Kind::List, .elements = parseOperands(")", 4)};
    if (lexer_.at("!") || lexer_.at("-")) {
      Lexer ahead = lexer_;
      ahead.take();
      if (atName(ahead)) {
        lexer_.take();
        Operand operand = parseNamed();
        operand.isNegated = true;
        return operand;
      }
    }
    return {.kind = Kind::Constant, .constant = parseConstant(lexer_)};
  }

  Operand parseNamed() {
    if (lexer_.accept("_")) return {.kind = Kind::Sink};
    Operand operand{.name = lexer_.take()};
    if (lexer_.at(TokenKind::Dotted)) operand.suffix = lexer_.take();
    if (lexer_.accept("[")) {
      operand.kind = Kind::Element;
      operand.elements = parseOperands("]", 1);
      if (operand.elements.size() != 1) lexer_.fail("expected one index");
    }
    operand.constant.bits = parseOffset(lexer_);
    return operand;
  }

  Lexer lexer_;
  std::vector<Statement> statements_;
  uint32_t line_ = 0;
  bool isCall_ = false;
};

bool declaresParameters(const Statement& statement) {
  const auto* declaration = std::get_if<Declaration>(&statement.content);
  return declaration && declaration->variables.front().space == StateSpace::Param;
}

}  // namespace

std::vector<Statement> parseStatements(std::string_view text, uint32_t firstLine) {
  return BodyParser(text, firstLine).parse();
}

std::vector<Statement> parseBody(const ParsedFunction& function) {
  if (!function.isDefined()) return {};
  std::vector<Statement> statements =
      parseStatements(function.body.substr(1, function.body.size() - 2), function.bodyLine);
  if (function.hasParametersInBody) std::erase_if(statements, declaresParameters);
  if (!function.outerVariables.empty())
    statements.insert(statements.begin(), {function.line, Declaration{function.outerVariables}});
  Scopes scopes;
  for (const ParsedVariable& result : function.results) scopes.declare(result);
  for (const ParsedVariable& parameter : function.parameters) scopes.declare(parameter);
  scopes.resolve(statements);
  return statements;
}

std::string hoistedName(const ParsedModule& module, const ParsedVariable& declared) {
  std::string name(declared.name);
  if (declared.linkage == LinkDirective::Internal)
    name += "@" + std::to_string(declared.name.data() - module.text.data());
  return name;
}

const Operand* calleeOf(const Instruction& call) {
  for (const Operand& operand : call.operands)
    if (operand.kind != Kind::List) return &operand;
  return nullptr;
}

}  // namespace hostwarp::ptx
