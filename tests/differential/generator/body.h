// What the writers of expressions and statements share.
#pragma once

#include <random>

#include "code/functions.h"
#include "code/memory.h"
#include "generator/random_kernel.h"

namespace hostwarp::differential {

// Draw once to a statement, or within braces: C++ leaves the order of a call's arguments open, and
// a seed must give the same kernel whichever compiler built this.
class Random {
 public:
  explicit Random(u32 seed) : engine_(seed) {}

  u32 word() { return engine_(); }
  u32 below(size_t limit) { return word() % limit; }
  bool oneIn(u32 count) { return below(count) == 0; }
  template <class T>
  T among(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }
  template <class List>
  const auto& from(const List& choices) {
    return choices[below(std::size(choices))];
  }

 private:
  std::mt19937 engine_;
};

// Which threads are sure to agree on a value, or to run a statement together.
enum class Scope { Block, Warp, Thread };

// The input is random words, of which the first is 0, and then the values of edge_values.h.
constexpr u32 kRandomWords = 4096;
// The output is counters, a word for each warp, and then words for each thread.
constexpr u32 kCounters = 32, kWarpWords = 64, kOutputsPerThread = 16;
constexpr u32 kFinalOutputs = 4;  // The last ones, which take the variables at the end.

constexpr u32 kVariablesPerScope = 3;
constexpr u32 kLocalWords = 8, kLookupWords = 16;

// The parts of a program that all of its functions see.
struct Program {
  const Options options;
  Random random;
  Module module;
  std::set<Feature> features;
  std::array<u32, 3> block;
  u32 blockSize, blocks;
  bool readsBlockShape;  // From the special registers, rather than knowing it.

  Array input, output;
  Array tile;                  // Shared, for trading. A word for each thread.
  Array ownShared;             // Each thread uses its own word alone.
  std::vector<Array> lookups;  // Global, constant and shared words that never change.
  Functions functions;
  Scope callScope;  // Threads that call together call the same function, to the same depth.

  u32 statements = 0;
  bool has(Feature feature) const { return features.contains(feature); }
};

// One function, while it is being written.
struct Body {
  Body(Program& program, bool isKernel)
      : program(program),
        random(program.random),
        code(program.options.language),
        isKernel(isKernel) {}

  Program& program;
  Random& random;
  Builder code;
  bool isKernel;
  u32 budget = 0;  // The statements that are left to write.

  Value argument, x, y, lane, warp, index, block, global;
  std::array<std::array<Value, kVariablesPerScope>, 3> variables;  // By scope.
  std::vector<Array> locals;

  const Value& variable(Scope scope) { return random.from(variables[static_cast<size_t>(scope)]); }
};

// A value that the code in some region uses often.
struct Theme {
  Value value;
  Scope scope;
};

// Where in a body a statement stands.
struct Place {
  Scope scope;  // Which threads are together here.
  u32 depth = 0;
  bool mayBreak = false;  // Not if that would part threads that must stay together.
  std::optional<Theme> theme;
  bool usesOnlyTheme = false;  // And constants. It does not hold for nested statements.
};

// Gives a body its thread's position, variables and local arrays. `argument` must be set.
void beginBody(Body& body);

}  // namespace hostwarp::differential
