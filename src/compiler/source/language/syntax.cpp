#include <clang/Basic/CharInfo.h>
#include <clang/Lex/MacroInfo.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/SaveAndRestore.h>

#include "compiler/source/language/rules.h"

namespace hostwarp::language {
namespace {

using namespace clang;
using Tokens = SmallVector<Token>;

Token makeToken(Preprocessor& preprocessor, tok::TokenKind kind, StringRef text,
                SourceLocation place = {}) {
  Token token;
  token.startToken();
  token.setKind(kind);
  preprocessor.CreateString(text, token, place, place);
  if (isValidAsciiIdentifier(text)) token.setIdentifierInfo(preprocessor.getIdentifierInfo(text));
  return token;
}

// nvcc parses the preprocessor's output afresh, so `#define UNROLL #pragma unroll` works there.
// Such a macro is defined again, as _Pragma("unroll").
class PragmaMacros : public PPCallbacks {
 public:
  explicit PragmaMacros(Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  void MacroDefined(const Token& name, const MacroDirective* directive) override {
    const MacroInfo& macro = *directive->getMacroInfo();
    const ArrayRef<Token> body = macro.tokens();
    if (macro.isFunctionLike() || body.size() < 2 || body[0].isNot(tok::hash) ||
        preprocessor_.getSpelling(body[1]) != "pragma")
      return;
    std::string text;
    for (const Token& token : body.drop_front(2)) text += " " + preprocessor_.getSpelling(token);

    const auto token = [&](tok::TokenKind kind, const std::string& spelling) {
      return makeToken(preprocessor_, kind, spelling);
    };
    Tokens tokens = {token(tok::identifier, "_Pragma"), token(tok::l_paren, "("),
                     token(tok::string_literal, '"' + Lexer::Stringify(text) + '"'),
                     token(tok::r_paren, ")")};
    // A macro's tokens must lie within its definition. A literal's text is kept apart.
    for (Token& each : tokens) each.setLocation(body[0].getLocation());
    MacroInfo* repaired = preprocessor_.AllocateMacroInfo(macro.getDefinitionLoc());
    repaired->setDefinitionEndLoc(macro.getDefinitionEndLoc());
    repaired->setIsAllowRedefinitionsWithoutWarning(true);
    repaired->setTokens(tokens, preprocessor_.getPreprocessorAllocator());
    preprocessor_.appendDefMacroDirective(name.getIdentifierInfo(), repaired);
  }

 private:
  Preprocessor& preprocessor_;
};

// nvcc leaves "%laneid" as it is. An operand's modifier is one letter before a number or a [name].
std::string escapeRegisters(StringRef literal) {
  std::string escaped;
  for (; !literal.empty(); literal = literal.drop_front()) {
    escaped += literal.front();
    if (literal.starts_with("%%")) {
      escaped += (literal = literal.drop_front()).front();
    } else if (literal.size() > 2 && literal[0] == '%' && isAsciiIdentifierStart(literal[1]) &&
               !isDigit(literal[2]) && literal[2] != '[' && literal[2] != '"') {
      escaped += '%';
    }
  }
  return escaped;
}

// Sees each token on its way to the parser. At the start of a construct that nvcc may read
// differently, it takes the rest of it too, and puts back what clang needs.
class Repairs {
 public:
  explicit Repairs(Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  void operator()(const Token& seen) {
    if (isReading_) return;
    const bool namesOperator = std::exchange(followsOperator_, seen.is(tok::kw_operator));
    // While the parser may backtrack, it keeps the tokens that are read, and would get them twice.
    if (preprocessor_.isBacktrackEnabled()) return;
    auto& token = const_cast<Token&>(seen);  // It is the parser's own.
    if (token.is(tok::kw_asm)) putBack(readAsm());
    if (token.is(tok::annot_pragma_loop_hint)) dropUnlessBeforeLoop(token);
    if (token.isOneOf(tok::coloncolon, tok::period, tok::arrow) &&
        preprocessor_.getLangOpts().DelayedTemplateParsing)
      putBack(readMember(), /*areSeen=*/false);
    if (!namesOperator && opensLaunch(token)) putBack(readLaunch(token));
  }

 private:
  Token take() {
    const llvm::SaveAndRestore reading(isReading_, true);
    Token token;
    preprocessor_.Lex(token);
    return token;
  }

  void putBack(ArrayRef<Token> tokens, bool areSeen = true) {
    preprocessor_.EnterTokenStream(tokens.copy(preprocessor_.getPreprocessorAllocator()),
                                   /*DisableMacroExpansion=*/true, /*IsReinject=*/areSeen);
  }

  // Takes a token and counts its brackets. False if the statement has ended, as it may in an error.
  bool takeInto(Tokens& tokens, int& depth) {
    const Token& token = tokens.emplace_back(take());
    depth += token.isOneOf(tok::l_paren, tok::l_brace, tok::l_square);
    depth -= token.isOneOf(tok::r_paren, tok::r_brace, tok::r_square);
    return depth >= 0 && token.isNot(tok::eof) && (depth > 0 || token.isNot(tok::semi));
  }

  void insertBeforeLast(Tokens& tokens, tok::TokenKind kind, StringRef text) {
    tokens.insert(tokens.end() - 1,
                  makeToken(preprocessor_, kind, text, tokens.back().getLocation()));
  }

  // asm("st.u32 [%0], %1;" :: "l"(p) "r"(v)) lacks a comma, and "%laneid" a second %.
  Tokens readAsm() {
    Tokens tokens;
    int depth = 0;
    for (bool followsOperand = false; takeInto(tokens, depth);) {
      const Token token = tokens.back();
      if (depth == 0 && token.is(tok::r_paren)) break;
      if (followsOperand && token.isOneOf(tok::string_literal, tok::l_square))
        insertBeforeLast(tokens, tok::comma, ",");
      followsOperand = depth == 1 && token.is(tok::r_paren);
    }
    auto* operands = llvm::find_if(
        tokens, [](const Token& token) { return token.isOneOf(tok::colon, tok::coloncolon); });
    if (operands == tokens.end()) return tokens;  // Clang then takes the text as it is.
    for (Token& token : llvm::make_range(tokens.begin(), operands))
      if (token.is(tok::string_literal))
        token = makeToken(preprocessor_, tok::string_literal,
                          escapeRegisters(preprocessor_.getSpelling(token)), token.getLocation());
    return tokens;
  }

  // In Cast<T>::apply<4>(x), nvcc does without `template`. This could be two comparisons, so it is
  // done only on the second attempt at a file that failed to compile.
  Tokens readMember() {
    Tokens tokens;
    const auto takes = [&](auto... kinds) { return tokens.emplace_back(take()).isOneOf(kinds...); };
    if (!takes(tok::identifier) || !takes(tok::less)) return tokens;
    while (takes(tok::identifier, tok::numeric_constant, tok::comma, tok::coloncolon, tok::star) ||
           (!tokens.back().isAnnotation() && tokens.back().getIdentifierInfo())) {
    }
    if (tokens.back().is(tok::greater) && takes(tok::l_paren))
      tokens.insert(tokens.begin(), makeToken(preprocessor_, tok::kw_template, "template",
                                              tokens.front().getLocation()));
    return tokens;
  }

  // nvcc only warns of a #pragma unroll that no loop follows, or that another follows.
  void dropUnlessBeforeLoop(Token& pragma) {
    const Token next = take();
    if ((next.isAnnotation() && next.isNot(tok::annot_pragma_loop_hint)) ||
        next.isOneOf(tok::kw_for, tok::kw_while, tok::kw_do, tok::l_square))
      return putBack(next, /*areSeen=*/false);
    pragma = next;
    (*this)(pragma);
  }

  // Editors that format C++ turn <<<...>>> into << <...>> >.
  bool opensLaunch(const Token& token) const {
    if (token.isNot(tok::lessless)) return token.is(tok::lesslessless);
    const char* next = preprocessor_.getSourceManager().getCharacterData(token.getLocation()) + 2;
    while (isWhitespace(*next)) ++next;
    return *next == '<';
  }

  // Joins the three closing brackets, if the tokens end in them and the arguments' parenthesis.
  static bool joinClosingBrackets(Tokens& tokens) {
    Token* first = &tokens.back();
    unsigned brackets = 0;
    while (brackets < 3 && first != tokens.begin() &&
           first[-1].isOneOf(tok::greater, tok::greatergreater, tok::greatergreatergreater))
      brackets += (--first)->getLength();
    if (brackets != 3) return false;
    first->setKind(tok::greatergreatergreater);
    tokens.erase(first + 1, tokens.end() - 1);
    return true;
  }

  // In k<<<2, {8, 4}>>>, clang needs the name of the shape's type.
  Tokens readLaunch(Token& opening) {
    if (opening.is(tok::lessless)) take();
    opening.setKind(tok::lesslessless);
    Tokens tokens;
    int depth = 0;
    for (bool startsArgument = true; takeInto(tokens, depth);) {
      const Token token = tokens.back();
      if (depth == 1 && token.is(tok::l_paren) && joinClosingBrackets(tokens)) break;
      if (startsArgument && token.is(tok::l_brace))
        insertBeforeLast(tokens, tok::identifier, "dim3");
      startsArgument = depth == 0 && token.is(tok::comma);
    }
    return tokens;
  }

  Preprocessor& preprocessor_;
  bool isReading_ = false, followsOperator_ = false;
};

}  // namespace

void acceptNvccSyntax(Preprocessor& preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<PragmaMacros>(preprocessor));
  preprocessor.setTokenWatcher(Repairs(preprocessor));
}

}  // namespace hostwarp::language
