#include "ptx/lexer.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdio>
#include <cstring>

namespace hostwarp::ptx {
namespace {

constexpr bool isDigit(char c) { return c >= '0' && c <= '9'; }
// Ctrl-Z ends the text files of some old editors.
constexpr bool isSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r') || c == '\x1a'; }

bool isWordCharacter(char c) {
  static constexpr auto kTable = [] {
    std::array<bool, 256> table{};
    for (char c = 'a'; c <= 'z'; ++c) table[c] = table[c - 'a' + 'A'] = true;
    for (char c = '0'; c <= '9'; ++c) table[c] = true;
    table['_'] = table['$'] = true;
    return table;
  }();
  return kTable[static_cast<unsigned char>(c)];
}

bool isOperatorPair(char first, char second) {
  if (second == '=') return first == '<' || first == '>' || first == '=' || first == '!';
  return first == second && std::string_view("<>&|@").find(first) != std::string_view::npos;
}

using Bytes = char __attribute__((vector_size(16)));

Bytes loadBytes(const char* from) {
  Bytes bytes;
  std::memcpy(&bytes, from, sizeof bytes);
  return bytes;
}

// Passes over text that cannot matter to takeBlock. It may stop early, and reads place[-1].
const char* skipPlainText(const char* place, const char* end) {
  for (; end - place > static_cast<ptrdiff_t>(sizeof(Bytes)); place += sizeof(Bytes)) {
    const Bytes before = loadBytes(place - 1), here = loadBytes(place),
                after = loadBytes(place + 1);
    const auto startsSpace = (here == '.') & ((after == 'g') | (after == 'c')) &
                             ((before < '0') | (before == ';') | (before == ':') | (before > 'z'));
    const auto stops = (here == '{') | (here == '}') | (here == '/') | (here == '"') | startsSpace;
    const auto halves = std::bit_cast<std::array<uint64_t, 2>>(stops);
    if (halves[0]) return place + std::countr_zero(halves[0]) / 8;
    if (halves[1]) return place + 8 + std::countr_zero(halves[1]) / 8;
  }
  return place;
}

}  // namespace

std::string inQuotes(std::string_view text) {
  constexpr size_t kLongest = 200;
  std::string result = "'";
  for (const unsigned char c : text.substr(0, kLongest)) {
    char piece[5];
    std::snprintf(piece, sizeof piece, c >= ' ' && c <= '~' ? "%c" : "\\x%02x", c);
    result += piece;
  }
  return result + (text.size() > kLongest ? "...'" : "'");
}

Lexer::Lexer(std::string_view text, uint32_t firstLine)
    : next_(text.data()), end_(text.data() + text.size()), line_(firstLine) {
  advance();
}

Lexer::Nesting::Nesting(Lexer& lexer) : lexer_(lexer) {
  if (lexer.depth_ == kMaxBracketNesting)
    lexer.fail("brackets nest deeper than " + std::to_string(kMaxBracketNesting));
  ++lexer.depth_;
}

void Lexer::fail(const std::string& cause) const { throw PtxError(token_.line, cause); }

void Lexer::expected(const std::string& what) const {
  fail("expected " + what + ", found " +
       (at(TokenKind::End) ? "the end of the text" : inQuotes(token_.text)));
}

uint32_t Lexer::lineOf(const char* place) const { return line_ + std::count(next_, place, '\n'); }

const char* Lexer::endOfLine(const char* start) const {
  const void* found = std::memchr(start, '\n', end_ - start);
  return found ? static_cast<const char*>(found) : end_;
}

// Returns `start` if no comment starts there.
const char* Lexer::endOfComment(const char* start) const {
  if (charAt(start + 1) == '/') return endOfLine(start);
  if (charAt(start + 1) != '*') return start;
  const size_t length = std::string_view(start, end_).find("*/", 2);
  if (length == std::string_view::npos) throw PtxError(lineOf(start), "a comment is never closed");
  return start + length + 2;
}

const char* Lexer::endOfString(const char* start) const {
  for (const char* place = start + 1; place < end_ && *place != '\n'; ++place)
    if (*place == '"') return place + 1;
  throw PtxError(lineOf(start), "a string is never closed");
}

const char* Lexer::endOfWord(const char* start) const {
  while (start < end_ && isWordCharacter(*start)) ++start;
  return start;
}

const char* Lexer::endOfNumber(const char* start) const {
  const char* place = endOfWord(start);
  const bool isDecimal = place - start < 2 || isDigit(start[1]) || (start[1] | ' ') == 'e';
  if (!isDecimal) return place;
  if (charAt(place) == '.') place = endOfWord(place + 1);
  const bool hasSignedExponent =
      (place[-1] | ' ') == 'e' && (charAt(place) == '+' || charAt(place) == '-');
  return hasSignedExponent ? endOfWord(place + 1) : place;
}

void Lexer::advance() {
  for (; next_ < end_;) {
    if (isSpace(*next_)) {
      line_ += *next_++ == '\n';
      continue;
    }
    const char* after = *next_ == '/' ? endOfComment(next_) : next_;
    if (after == next_) break;
    line_ = lineOf(after);
    next_ = after;
  }

  const char* start = next_;
  const char first = charAt(start), second = charAt(start + 1);
  TokenKind kind = TokenKind::Punctuation;
  if (start == end_) {
    kind = TokenKind::End;
  } else if (isDigit(first)) {
    kind = TokenKind::Number;
    next_ = endOfNumber(start);
  } else if (isWordCharacter(first) || (first == '%' && isWordCharacter(second))) {
    kind = TokenKind::Name;
    next_ = endOfWord(start + 1);
  } else if (first == '.' && isWordCharacter(second)) {
    next_ = endOfWord(start + 1);
    // .5 and .5e3 are numbers, but .2d is a modifier.
    const char* letter = std::find_if_not(start + 1, next_, isDigit);
    const bool isNumber = isDigit(second) && (letter == next_ || (*letter | ' ') == 'e');
    kind = isNumber ? TokenKind::Number : TokenKind::Dotted;
    if (isNumber) next_ = endOfNumber(start + 1);
    while (charAt(next_) == ':' && charAt(next_ + 1) == ':') next_ = endOfWord(next_ + 2);
  } else if (first == '"') {
    kind = TokenKind::String;
    next_ = endOfString(start);
  } else {
    next_ += isOperatorPair(first, second) ? 2 : 1;
  }
  token_ = {kind, line_, std::string_view(start, next_)};
}

Lexer::BracedText Lexer::takeBlock() {
  if (!at("{")) expected("'{'");
  const char* start = token_.text.data();
  const char* place = next_;
  bool mayDeclareVariables = false;
  for (uint32_t depth = 1; depth > 0;) {
    place = skipPlainText(place, end_);
    if (place == end_) fail("this '{' is never closed");
    const std::string_view rest(place, end_);
    const char* after = place + 1;
    if (*place == '{' && ++depth > kMaxScopeNesting)
      throw PtxError(lineOf(place), "braces nest deeper than " + std::to_string(kMaxScopeNesting));
    if (*place == '}') --depth;
    if (*place == '"') after = endOfString(place);
    if (*place == '/') after = std::max(after, endOfComment(place));
    if (!isWordCharacter(place[-1]) && (rest.starts_with(".global") || rest.starts_with(".const")))
      mayDeclareVariables = true;
    place = after;
  }
  line_ = lineOf(place);
  next_ = place;
  advance();
  return {std::string_view(start, place), mayDeclareVariables};
}

void Lexer::skipLine() {
  next_ = endOfLine(next_);
  advance();
}

}  // namespace hostwarp::ptx
