// Binds the names in statements to what a body declares.
#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "ptx/body.h"

namespace hostwarp::ptx {

// Statements and variables must stay in place for as long as a scope that declares them is open.
class Scopes {
 public:
  // Declares a name outside all braces, which never goes out of scope: a parameter, or an operand
  // of inline PTX.
  void declare(const ParsedVariable& variable);

  // Fills in each operand's binding. Scopes that the statements leave open stay so, but their
  // labels do not last beyond this call.
  void resolve(std::span<Statement> statements);

  // Whether its scope is still open.
  bool isVisible(const ParsedVariable& variable) const;

 private:
  struct Entry {
    Binding binding;
    size_t depth;
  };
  using Shadows = std::vector<Entry>;  // The innermost is last.

  Shadows& shadowsOf(const ParsedVariable& variable);
  void push(Shadows& shadows, Binding binding);
  void declare(std::string_view name, Statement& statement);
  void leave(uint32_t line);
  void bind(Operand& operand) const;

  // A range such as %r<5> is listed under its stem.
  std::unordered_map<std::string_view, Shadows> names_, ranges_, labels_;
  std::vector<std::vector<Shadows*>> declaredIn_{1};
};

}  // namespace hostwarp::ptx
