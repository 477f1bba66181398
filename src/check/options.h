// What the user asks of the checker.
#pragma once

#include <bitset>
#include <string>
#include <string_view>
#include <vector>

#include "check/kinds.h"

namespace hostwarp::check {

class Kinds {
 public:
  // From a list such as "all,leak". Throws std::invalid_argument.
  static Kinds parse(std::string_view list);

  bool has(FindingKind kind) const { return bits_[static_cast<size_t>(kind)]; }
  // Whether any of the kinds needs to see every access, and not just the invalid ones.
  bool needShadow() const;

 private:
  std::bitset<kKinds.size()> bits_;
};

struct Suppression {
  Kinds kinds;
  std::string pattern;
  std::string library;  // A pattern for a file that the process must have loaded. May be empty.

  bool appliesToProcess() const;
  // A function's name matches with or without its types, and a "file:line" without its folders.
  bool matchesFunction(const std::string& name) const;
  bool matchesLine(const std::string& line) const;
};

// One to a line, as "KINDS PATTERN" or "KINDS PATTERN with */LIBRARY". Throws
// std::invalid_argument.
std::vector<Suppression> readSuppressions(const std::string& path);

struct CheckOptions {
  static constexpr const char* kKindsVariable = "HOSTWARP_CHECK";
  static constexpr const char* kSuppressionsVariable = "HOSTWARP_SUPPRESSIONS";
  static constexpr const char* kSarifVariable = "HOSTWARP_SARIF";

  static bool areInEnvironment();
  // Throws std::invalid_argument.
  static CheckOptions fromEnvironment();

  Kinds kinds;
  std::vector<Suppression> suppressions;
  std::string sarifPath;
};

}  // namespace hostwarp::check
