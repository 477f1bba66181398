#include "ptx/constants.h"

#include <bit>
#include <charconv>

#include "abi/kernel.h"
#include "ptx/lexer.h"

namespace hostwarp::ptx {
namespace {

Constant fromDouble(double value) { return {Type::F64, std::bit_cast<uint64_t>(value)}; }
Constant fromBool(bool value) { return {Type::S64, value}; }

uint64_t integerOf(const Lexer& lexer, Constant value) {
  if (isFloat(value.type)) lexer.fail("expected an integer, found a floating-point constant");
  return value.bits;
}

template <class Number, class... Format>
bool readAll(std::string_view text, Number& value, Format... format) {
  const char* end = text.data() + text.size();
  const std::from_chars_result result = std::from_chars(&*text.begin(), end, value, format...);
  return result.ec == std::errc() && result.ptr == end;
}

std::optional<Constant> readLiteral(std::string_view text) {
  const char prefix = text.size() > 1 && text[0] == '0' ? text[1] | ' ' : '\0';
  Constant value;
  if (prefix == 'f' || prefix == 'd') {
    value.type = prefix == 'f' ? Type::F32 : Type::F64;
    const std::string_view digits = text.substr(2);
    if (digits.size() != bitsOf(value.type) / 4 || !readAll(digits, value.bits, 16)) return {};
    return value;
  }
  std::string_view digits = text.substr(prefix == 'x' || prefix == 'b' ? 2 : 0);
  if (digits.ends_with('U')) {
    digits.remove_suffix(1);
    value.type = Type::U64;
  }
  const int base = prefix == 'x' ? 16 : prefix == 'b' ? 2 : text[0] == '0' ? 8 : 10;
  if (readAll(digits, value.bits, base)) {
    if (value.bits > INT64_MAX) value.type = Type::U64;
    return value;
  }
  double real = 0;
  if (text.find_first_of(".eE") == std::string_view::npos || !readAll(text, real)) return {};
  return fromDouble(real);
}

// As in C; 0 if it is no binary operator.
int precedenceOf(std::string_view op) {
  if (op.empty() || op == "," || op == ";") return 0;
  if (op == "*" || op == "/" || op == "%") return 10;
  if (op == "+" || op == "-") return 9;
  if (op == "<<" || op == ">>") return 8;
  if (op == "<" || op == ">" || op == "<=" || op == ">=") return 7;
  if (op == "==" || op == "!=") return 6;
  return op == "&" ? 5 : op == "^" ? 4 : op == "|" ? 3 : op == "&&" ? 2 : op == "||" ? 1 : 0;
}

template <class Number>
std::optional<Constant> compare(std::string_view op, Number a, Number b) {
  if (op == "<") return fromBool(a < b);
  if (op == ">") return fromBool(a > b);
  if (op == "<=") return fromBool(a <= b);
  if (op == ">=") return fromBool(a >= b);
  if (op == "==") return fromBool(a == b);
  if (op == "!=") return fromBool(a != b);
  return std::nullopt;
}

Constant applyToFloats(const Lexer& lexer, std::string_view op, double a, double b) {
  if (op == "+") return fromDouble(a + b);
  if (op == "-") return fromDouble(a - b);
  if (op == "*") return fromDouble(a * b);
  if (op == "/") return fromDouble(a / b);
  if (const auto result = compare(op, a, b)) return *result;
  lexer.fail(inQuotes(op) + " needs integers");
}

Constant apply(const Lexer& lexer, std::string_view op, Constant left, Constant right) {
  if (isFloat(left.type) || isFloat(right.type))
    return applyToFloats(lexer, op, left.asDouble(), right.asDouble());
  const uint64_t a = left.bits, b = right.bits;
  const auto signedA = static_cast<int64_t>(a), signedB = static_cast<int64_t>(b);
  const bool areSigned = isSigned(left.type) && isSigned(right.type);
  const Type type = areSigned ? Type::S64 : Type::U64;
  if ((op == "/" || op == "%") && b == 0) lexer.fail("a constant is divided by zero");
  if (op == "+") return {type, a + b};
  if (op == "-") return {type, a - b};
  if (op == "*") return {type, a * b};
  if (op == "/") return {type, !areSigned ? a / b : signedB == -1 ? -a : signedA / signedB};
  if (op == "%") return {Type::U64, a % b};
  if (op == "<<") return {left.type, a << b % 64};
  if (op == ">>") return {left.type, isSigned(left.type) ? signedA >> b % 64 : a >> b % 64};
  if (op == "&") return {Type::U64, a & b};
  if (op == "^") return {Type::U64, a ^ b};
  if (op == "|") return {Type::U64, a | b};
  if (op == "&&") return fromBool(a && b);
  if (op == "||") return fromBool(a || b);
  return *(areSigned ? compare(op, signedA, signedB) : compare(op, a, b));
}

Constant parseUnary(Lexer& lexer) {
  if (lexer.at(TokenKind::Number)) return parseLiteral(lexer);
  if (lexer.accept("WARP_SZ")) return {Type::S64, abi::kWarpSize};
  const Lexer::Nesting nesting(lexer);
  if (lexer.accept("+")) return parseUnary(lexer);
  if (lexer.accept("!")) return fromBool(!integerOf(lexer, parseUnary(lexer)));
  if (lexer.accept("~")) return {Type::U64, ~integerOf(lexer, parseUnary(lexer))};
  if (lexer.accept("-")) {
    const auto [type, bits] = parseUnary(lexer);
    return {type, isFloat(type) ? bits ^ uint64_t{1} << (bitsOf(type) - 1) : -bits};
  }
  if (!lexer.accept("(")) lexer.expected("a value");
  if (lexer.at(".s64") || lexer.at(".u64")) {
    const Type type = *typeNamed(lexer.take());
    lexer.expect(")");
    return {type, integerOf(lexer, parseUnary(lexer))};
  }
  const Constant value = parseConstant(lexer);
  lexer.expect(")");
  return value;
}

Constant continueBinary(Lexer& lexer, Constant left, int weakest) {
  while (precedenceOf(lexer.peek().text) >= weakest) {
    const Lexer::Nesting nesting(lexer);
    const std::string_view op = lexer.take();
    left = apply(lexer, op, left, continueBinary(lexer, parseUnary(lexer), precedenceOf(op) + 1));
  }
  return left;
}

}  // namespace

double Constant::asDouble() const {
  if (type == Type::F32) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  if (type == Type::F64) return std::bit_cast<double>(bits);
  return isSigned(type) ? static_cast<double>(static_cast<int64_t>(bits))
                        : static_cast<double>(bits);
}

uint64_t Constant::bitsAs(Type wanted) const {
  const bool isConverted =
      isFloat(type) ? bitsOf(type) != bitsOf(wanted) : wanted == Type::F32 || wanted == Type::F64;
  if (!isConverted) return bits;
  if (bitsOf(wanted) == 64) return std::bit_cast<uint64_t>(asDouble());
  return std::bit_cast<uint32_t>(static_cast<float>(asDouble()));
}

Constant parseLiteral(Lexer& lexer) {
  if (!lexer.at(TokenKind::Number)) lexer.expected("a number");
  const std::optional<Constant> value = readLiteral(lexer.peek().text);
  if (!value) lexer.fail(inQuotes(lexer.peek().text) + " is not a valid number");
  lexer.take();
  return *value;
}

Constant continueConstant(Lexer& lexer, Constant first) {
  const Constant condition = continueBinary(lexer, first, 1);
  if (!lexer.accept("?")) return condition;
  const Lexer::Nesting nesting(lexer);
  const Constant ifTrue = parseConstant(lexer);
  lexer.expect(":");
  const Constant ifFalse = parseConstant(lexer);
  return integerOf(lexer, condition) ? ifTrue : ifFalse;
}

Constant parseConstant(Lexer& lexer) { return continueConstant(lexer, parseUnary(lexer)); }

int64_t parseOffset(Lexer& lexer) {
  if (!lexer.accept("+") && !lexer.at("-")) return 0;
  return static_cast<int64_t>(integerOf(lexer, parseConstant(lexer)));
}

uint64_t parseCount(Lexer& lexer, uint64_t largest) {
  const uint64_t count = integerOf(lexer, parseLiteral(lexer));
  if (count > largest)
    lexer.fail(std::to_string(count) + " is above the limit of " + std::to_string(largest));
  return count;
}

}  // namespace hostwarp::ptx
