// Tokens of PTX, with one of look-ahead.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "ptx/error.h"

namespace hostwarp::ptx {

enum class TokenKind : uint8_t {
  End,
  Name,    // add, %r1, $L__BB0_1, _
  Dotted,  // .global, .shared::cta, .2d
  Number,  // Not yet checked.
  String,  // With its quotes.
  Punctuation,
};

struct Token {
  TokenKind kind = TokenKind::End;
  uint32_t line = 0;
  std::string_view text;
};

class Lexer {
 public:
  explicit Lexer(std::string_view text, uint32_t firstLine = 1);

  const Token& peek() const { return token_; }
  uint32_t line() const { return token_.line; }
  bool at(TokenKind kind) const { return token_.kind == kind; }
  bool at(std::string_view text) const { return token_.text == text; }

  std::string_view take() {
    const std::string_view text = token_.text;
    advance();
    return text;
  }
  bool accept(std::string_view text) {
    if (!at(text)) return false;
    advance();
    return true;
  }
  void expect(std::string_view text) {
    if (!accept(text)) expected("'" + std::string(text) + "'");
  }
  std::string_view expect(TokenKind kind, const char* what) {
    if (!at(kind)) expected(what);
    return take();
  }

  struct BracedText {
    std::string_view text;
    bool mayDeclareVariables;  // In global or constant memory.
  };
  // Takes a '{' and all up to its '}', much faster than token by token.
  BracedText takeBlock();
  void skipLine();

  [[noreturn]] void fail(const std::string& cause) const;
  [[noreturn]] void expected(const std::string& what) const;

  // Lives as long as one level of recursion in a parser.
  class Nesting {
   public:
    explicit Nesting(Lexer& lexer);
    ~Nesting() { --lexer_.depth_; }

   private:
    Lexer& lexer_;
  };

 private:
  void advance();
  const char* endOfComment(const char* start) const;
  const char* endOfString(const char* start) const;
  const char* endOfLine(const char* start) const;
  const char* endOfWord(const char* start) const;
  const char* endOfNumber(const char* start) const;
  char charAt(const char* place) const { return place < end_ ? *place : '\0'; }
  uint32_t lineOf(const char* place) const;

  const char* next_;
  const char* end_;
  uint32_t line_;  // Of next_.
  uint32_t depth_ = 0;
  Token token_;
};

// The text in quotes, cut short and with unprintable bytes escaped, for a message.
std::string inQuotes(std::string_view text);

}  // namespace hostwarp::ptx
