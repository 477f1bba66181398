// Writes random expressions as PTX, and gives each a function that computes it.
#pragma once

#include <fmt/core.h>

#include <random>

#include "random_kernel.h"

namespace hostwarp::differential {

// Which threads are sure to agree on a value, or to run a statement together.
enum class Scope { Block, Warp, Thread };

constexpr u32 kVariablesPerScope = 3;
constexpr u32 kLocalWords = 8;

struct Thread {
  u32 index, block, global;
  u32 x, y;
  std::array<u32, 3 * kVariablesPerScope> variables{};
  std::array<u32, kLocalWords> local{};
};

struct Expression {
  std::string operand;
  std::function<u32(const Thread&)> of;
};

class Writer {
 public:
  explicit Writer(u32 seed) : random_(seed) {}

  u32 below(size_t limit) { return random_() % limit; }
  template <class T>
  T among(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  template <class... Arguments>
  void line(fmt::format_string<Arguments...> text, Arguments&&... arguments) {
    body += "  " + fmt::format(text, std::forward<Arguments>(arguments)...) + "\n";
  }
  // A fresh register of the kind "r", "d" (64 bits) or "p", or the label "L".
  std::string fresh(const char* kind) { return fmt::format("{}{}", kind, names++); }

  Expression constant();
  Expression value(Scope scope, u32 depth = 3);
  Expression condition(Scope scope);  // A predicate.

  std::string body;
  u32 names = 0;
  u32 argument = 0;

 private:
  Expression leaf(Scope scope);
  Expression operation(Scope scope, u32 depth);

  std::mt19937 random_;
};

}  // namespace hostwarp::differential
