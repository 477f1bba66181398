// How reading PTX fails, and the limits past which it does.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace hostwarp::ptx {

constexpr uint64_t kMaxTextBytes = uint64_t{1} << 30;
constexpr uint32_t kMaxScopeNesting = 2000;
constexpr uint32_t kMaxBracketNesting = 200;  // In one operand or initial value.
constexpr uint64_t kMaxVariableBytes = uint64_t{1} << 40;

// PTX that is malformed or not supported. what() reads "line 12: expected ';', found '}'".
class PtxError : public std::runtime_error {
 public:
  PtxError(uint32_t line, const std::string& cause)
      : std::runtime_error("line " + std::to_string(line) + ": " + cause), line_(line) {}

  uint32_t line() const { return line_; }

 private:
  uint32_t line_;
};

}  // namespace hostwarp::ptx
