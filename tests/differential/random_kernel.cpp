#include "random_kernel.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "expressions.h"

namespace hostwarp::differential {
namespace {

// The model runs each statement for all the threads that reach it, and then the next.
using Threads = std::vector<Thread*>;

struct Block {
  Memory& memory;
  std::vector<u32> shared;
  Threads leftLoop;
};

// Removes the threads that do not go on to the next statement.
using Statement = std::function<void(Block&, Threads&)>;

template <class Action>
Statement forEachThread(const Action& action) {
  return [=](Block& block, Threads& threads) {
    for (Thread* thread : threads) action(block, *thread);
  };
}

Threads take(Threads& threads, const Expression& test) {
  Threads taken;
  std::erase_if(threads,
                [&](Thread* thread) { return test.of(*thread) && taken.emplace_back(thread); });
  return taken;
}

void add(Threads& threads, const Threads& more) {
  threads.insert(threads.end(), more.begin(), more.end());
}

struct Context {
  Scope scope;          // Which threads are together here.
  std::string loopEnd;  // Empty if a break would part threads that must stay together.
  u32 depth;
};

class Generator : Writer {
 public:
  explicit Generator(u32 seed) : Writer(seed) {
    kernel_.block = among<std::array<u32, 3>>({{32, 1, 1},
                                               {64, 1, 1},
                                               {128, 1, 1},
                                               {256, 1, 1},
                                               {75, 1, 1},
                                               {7, 1, 1},
                                               {16, 16, 1},
                                               {32, 4, 1},
                                               {8, 4, 2},
                                               {48, 2, 1},
                                               {10, 5, 1}});
    kernel_.blocks = 1 + below(3);
    kernel_.argument = argument = among({5U, 37U, 64U, 200U, -9U, 0x7fffffe7U});
    size_ = kernel_.threads() / kernel_.blocks;
    // Most real kernels have no warp operations or no barriers, and each sort is planned
    // differently.
    usesWarps_ = below(2);
    usesBarriers_ = below(2);
  }

  RandomKernel generate() {
    const Statement start = initializeVariables();
    const Statement main = sequence({Scope::Block, "", 0}, 10);
    const Statement end = storeVariables();
    kernel_.ptx = prologue() + body + "done:\n  ret;\n}\n";
    kernel_.model = [=, shape = kernel_.block, blocks = kernel_.blocks,
                     size = size_](Memory& memory) {
      for (u32 number = 0; number < blocks; ++number) {
        std::vector<Thread> all(size);
        Threads threads;
        for (u32 i = 0; i < size; ++i) {
          all[i] = {i, number, number * size + i, i % shape[0], i / shape[0] % shape[1]};
          threads.push_back(&all[i]);
        }
        Block block{memory, std::vector<u32>(size), {}};
        for (const Statement& statement : {start, main, end}) statement(block, threads);
      }
    };
    return kernel_;
  }

 private:
  std::string prologue() const {
    return fmt::format(R"(.version 8.0
.target sm_80
.address_size 64
.visible .entry kernel(.param .u64 input_, .param .u64 output_, .param .u32 argument_) {{
  .reg .u32 r<{0}>, v<9>, argument, index, global, block, warp, lane, x, y, z, tile;
  .reg .u64 d<{0}>, input, output, array;
  .reg .pred p<{0}>;
  .shared .align 4 .u32 tile_[{1}];
  .local .align 4 .u32 array_[{2}];
  ld.param.u64 input, [input_];
  ld.param.u64 output, [output_];
  ld.param.u32 argument, [argument_];
  mov.u32 tile, tile_;
  mov.u64 array, array_;
  mov.u32 x, %tid.x;
  mov.u32 y, %tid.y;
  mov.u32 z, %tid.z;
  mov.u32 block, %ctaid.x;
  mov.u32 lane, %laneid;
  mad.lo.u32 index, z, {4}, y;
  mad.lo.u32 index, index, {3}, x;
  mad.lo.u32 global, block, {1}, index;
  shr.u32 warp, index, 5;
)",
                       names, size_, kLocalWords, kernel_.block[0], kernel_.block[1]);
  }

  std::string compute(const char* kind, const std::string& instruction,
                      const std::string& operands) {
    std::string result = fresh(kind);
    line("{} {}, {};", instruction, result, operands);
    return result;
  }

  std::string wordOf(const char* base, const std::string& index) {
    return compute("d", "mad.wide.u32", fmt::format("{}, 4, {}", index, base));
  }

  u32 threadVariable() { return 2 * kVariablesPerScope + below(kVariablesPerScope); }

  Statement initializeVariables() {
    for (u32 variable = 0; variable < 3 * kVariablesPerScope; ++variable)
      line("mov.u32 v{}, {};", variable, variable);
    for (u32 word = 0; word < kLocalWords; ++word) line("st.local.u32 [array + {}], 0;", 4 * word);
    if (usesBarriers_) line("st.shared.u32 [{}], 0;", compute("r", "mad.lo.u32", "index, 4, tile"));
    return forEachThread([](Block&, Thread& thread) {
      for (u32 variable = 0; variable < thread.variables.size(); ++variable)
        thread.variables[variable] = variable;
    });
  }

  // Each output has its own way of giving every thread a word that no other has.
  Statement store(u32 output, const Expression& stored) {
    const u32 threads = kernel_.threads();
    const u32 group = output / 4 * 4 * threads + kCounters;
    const u32 stride = std::array{1U, -1U, 4U, 1U}[output / 4];
    const u32 start = stride == 4 ? group + output % 4
                                  : group + output % 4 * threads + (stride == 1 ? 0 : threads - 1);
    const std::string word =
        compute("r", "mad.lo.u32", fmt::format("global, {}, {}", stride, start));
    line("st.global.u32 [{}], {};", wordOf("output", word), stored.operand);
    return forEachThread([=](Block& block, Thread& thread) {
      block.memory.output[thread.global * stride + start] = stored.of(thread);
    });
  }

  static Statement all(const std::vector<Statement>& statements) {
    return [=](Block& block, Threads& threads) {
      for (const Statement& statement : statements) statement(block, threads);
    };
  }

  Statement storeVariables() {
    std::vector<Statement> stores;
    for (u32 variable = 0; variable < 3 * kVariablesPerScope; ++variable) {
      stores.push_back(store(kOutputsPerThread - 1 - variable,
                             {fmt::format("v{}", variable),
                              [=](const Thread& thread) { return thread.variables[variable]; }}));
    }
    return all(stores);
  }

  Statement sequence(const Context& context, u32 most) {
    std::vector<Statement> statements(1 + most / 2 + below(most / 2 + 1));
    for (Statement& statement : statements) statement = anyStatement(context);
    return all(statements);
  }

  Statement anyStatement(const Context& context) {
    const bool nests = context.depth < 3;
    for (;;) {
      const u32 choice = below(24);
      if (choice < 4) return assign(context);
      if (choice < 6) return load();
      if (choice == 6) return loadRecord();
      if (choice < 9) {
        const u32 output = below(kOutputsPerThread);
        return store(output, value(Scope::Thread));
      }
      if (choice == 9) return useLocalArray();
      if (choice == 10) return count();
      if (choice < 14 && nests) return branch(context);
      if (choice >= 14 && choice < 16 && nests) return loop(context);
      if (choice == 16 && !context.loopEnd.empty()) return leave(context.scope, context.loopEnd);
      if (choice == 17 && below(3) == 0) return leave(Scope::Thread, "done");
      if (choice >= 18 && choice < 21 && usesBarriers_ && context.scope == Scope::Block)
        return exchange();
      if (choice >= 21 && usesWarps_ && context.scope != Scope::Thread) return shuffle();
    }
  }

  Scope scopeWithin(Scope outer) {
    return std::max(outer, among({Scope::Block, Scope::Warp, Scope::Thread, Scope::Thread}));
  }

  Statement assign(const Context& context) {
    const Scope scope = scopeWithin(context.scope);
    const u32 variable = static_cast<u32>(scope) * kVariablesPerScope + below(kVariablesPerScope);
    const Expression assigned = value(scope);
    line("mov.u32 v{}, {};", variable, assigned.operand);
    return forEachThread(
        [=](Block&, Thread& thread) { thread.variables[variable] = assigned.of(thread); });
  }

  // The address is made before the bounds test, from an index that may wrap within a warp.
  Statement load() {
    const u32 variable = threadVariable();
    const Expression index = value(Scope::Thread, 2);
    const u32 bytes = among({1U, 2U, 4U, 4U, 8U, 16U});
    const u32 limit = kInputWords * 4 / bytes;
    const u32 middle = below(2) ? limit / 2 : 0;
    const std::string address = compute("d", middle ? "mad.wide.s32" : "mad.wide.u32",
                                        fmt::format("{}, {}, input", index.operand, bytes));
    const std::string shifted =
        compute("r", "add.u32", fmt::format("{}, {}", index.operand, middle));
    const std::string inside = compute("p", "setp.lt.u32", fmt::format("{}, {}", shifted, limit));
    const std::string last = fresh("r");
    line("mov.u32 {}, 0;", last);
    const std::string target = bytes <= 4   ? fmt::format("u{} v{}", 8 * bytes, variable)
                               : bytes == 8 ? fmt::format("v2.u32 {{v{}, {}}}", variable, last)
                                            : fmt::format("v4.u32 {{v{}, {}, {}, {}}}", variable,
                                                          fresh("r"), fresh("r"), last);
    line("@{} ld.global.{}, [{} + {}];", inside, target, address, middle * bytes);
    line("add.u32 v{0}, v{0}, {1};", variable, last);
    return forEachThread([=](Block& block, Thread& thread) {
      const u32 element = index.of(thread) + middle;
      if (element >= limit) return;
      std::array<u32, 4> words{};
      std::memcpy(words.data(),
                  reinterpret_cast<const char*>(block.memory.input.data()) + element * bytes,
                  bytes);
      thread.variables[variable] = words[0] + (bytes > 4 ? words[bytes / 4 - 1] : 0);
    });
  }

  // Neighbouring words, in any order, by a load each.
  Statement loadRecord() {
    const u32 variable = threadVariable();
    const Expression index = value(Scope::Thread, 2);
    const u32 count = 3 + below(4), rotation = below(count), limit = kInputWords - count;
    const std::string address =
        wordOf("input", compute("r", "rem.u32", fmt::format("{}, {}", index.operand, limit)));
    for (u32 i = 0; i < count; ++i) {
      const std::string word = compute(
          "r", "ld.global.u32", fmt::format("[{} + {}]", address, (i + rotation) % count * 4));
      line("mad.lo.u32 v{0}, v{0}, 3, {1};", variable, word);
    }
    return forEachThread([=](Block& block, Thread& thread) {
      const u32 first = index.of(thread) % limit;
      for (u32 i = 0; i < count; ++i)
        thread.variables[variable] =
            thread.variables[variable] * 3 + block.memory.input[first + (i + rotation) % count];
    });
  }

  Statement useLocalArray() {
    const u32 variable = threadVariable();
    const Expression index = value(scopeWithin(Scope::Block), 1);
    const std::string address = wordOf(
        "array", compute("r", "and.b32", fmt::format("{}, {}", index.operand, kLocalWords - 1)));
    const std::string old = compute("r", "ld.local.u32", "[" + address + "]");
    line("st.local.u32 [{}], v{};", address, variable);
    line("add.u32 v{0}, v{0}, {1};", variable, old);
    return forEachThread([=](Block&, Thread& thread) {
      thread.variables[variable] +=
          std::exchange(thread.local[index.of(thread) % kLocalWords], thread.variables[variable]);
    });
  }

  Statement count() {
    const Expression index = value(scopeWithin(Scope::Block), 1);
    const Expression amount = value(scopeWithin(Scope::Block), 1);
    const std::string counter =
        compute("r", "and.b32", fmt::format("{}, {}", index.operand, kCounters - 1));
    line("red.global.add.u32 [{}], {};", wordOf("output", counter), amount.operand);
    return forEachThread([=](Block& block, Thread& thread) {
      block.memory.output[index.of(thread) % kCounters] += amount.of(thread);
    });
  }

  Statement branch(const Context& outer) {
    const Scope scope = scopeWithin(outer.scope);
    const Context context{scope, scope == outer.scope ? outer.loopEnd : "", outer.depth + 1};
    const Expression test = condition(scope);
    const std::string second = fresh("L");
    const std::string end = fresh("L");
    line("@{} bra {};", test.operand, second);
    const Statement otherwise = sequence(context, 2);
    line("bra {};\n{}:", end, second);
    const Statement then = below(2) ? sequence(context, 2) : all({});
    line("{}:", end);
    return [=](Block& block, Threads& threads) {
      Threads taken = take(threads, test);
      otherwise(block, threads);
      then(block, taken);
      add(threads, taken);
    };
  }

  // A counted loop that may also be entered in its middle, or read its step as if it were waiting.
  Statement loop(const Context& outer) {
    const Context context{scopeWithin(outer.scope), fresh("L"), outer.depth + 1};
    const Expression first = value(context.scope, 1);
    const Expression startsInMiddle =
        below(4) ? Expression{"", [](const Thread&) { return 0U; }} : condition(context.scope);
    const u32 step = among({16U, 32U, 50U});
    const u32 limit = step * (1 + below(3)) + below(step);
    const std::string counter = compute("r", "and.b32", first.operand + ", 63");
    const std::string top = fresh("L");
    const std::string middle = fresh("L");
    if (!startsInMiddle.operand.empty()) line("@{} bra {};", startsInMiddle.operand, middle);
    line("{}:", top);
    const Statement upper = sequence(context, 2);
    line("{}:", middle);
    const Statement lower = sequence(context, 1);
    line("add.u32 {0}, {0}, {1};", counter, step);
    if (below(8) == 0)
      line("add.u32 {0}, {0}, {1};", counter, compute("r", "ld.volatile.global.u32", "[input]"));
    line("@{} bra {};", compute("p", "setp.lt.u32", fmt::format("{}, {}", counter, limit)), top);
    line("{}:", context.loopEnd);

    return [=, size = size_](Block& block, Threads& threads) {
      std::vector<u32> counters(size);
      for (Thread* thread : threads) counters[thread->index] = first.of(*thread) & 63;
      const Threads outerLeavers = std::exchange(block.leftLoop, {});
      Threads late = take(threads, startsInMiddle);
      while (!threads.empty() || !late.empty()) {
        upper(block, threads);
        add(threads, std::exchange(late, {}));
        lower(block, threads);
        add(block.leftLoop, take(threads, {"", [&](const Thread& thread) {
                                             return (counters[thread.index] += step) >= limit;
                                           }}));
      }
      threads = std::exchange(block.leftLoop, outerLeavers);
    };
  }

  Statement leave(Scope scope, const std::string& label) {
    const Expression test = condition(scope);
    line("@{} bra {};", test.operand, label);
    return [=](Block& block, Threads& threads) {
      const Threads leaving = take(threads, test);
      if (label != "done") add(block.leftLoop, leaving);
    };
  }

  Statement exchange() {
    const u32 variable = threadVariable();
    const Expression given = value(Scope::Thread, 2);
    line("st.shared.u32 [{}], {};", compute("r", "mad.lo.u32", "index, 4, tile"), given.operand);
    const Expression source = value(scopeWithin(Scope::Block), 2);
    const std::string word = compute("r", "rem.u32", fmt::format("{}, {}", source.operand, size_));
    line("barrier.sync 0;");
    line("ld.shared.u32 v{}, [{}];", variable, compute("r", "mad.lo.u32", word + ", 4, tile"));
    line("barrier.sync 0;");
    return all({forEachThread([=](Block& block, Thread& thread) {
                  block.shared[thread.index] = given.of(thread);
                }),
                forEachThread([=](Block& block, Thread& thread) {
                  thread.variables[variable] =
                      block.shared[source.of(thread) % block.shared.size()];
                })});
  }

  // The lanes that vote yes trade values, some through one instruction and some through another.
  Statement shuffle() {
    const u32 variable = threadVariable();
    const Expression joins = condition(scopeWithin(Scope::Block));
    const Expression takesOther = below(3) ? Expression{} : condition(Scope::Thread);
    const Expression given = value(Scope::Thread, 1);
    const Expression source = value(scopeWithin(Scope::Block), 2);
    const std::string members = compute("r", "vote.sync.ballot.b32", joins.operand + ", -1");
    const std::string lane = compute("r", "and.b32", source.operand + ", 31");
    const std::string got = fresh("r");
    const std::string end = fresh("L");
    const auto trade = [&](const std::string& guard) {
      line("{} shfl.sync.idx.b32 {}, {}, {}, 31, {};", guard, got, given.operand, lane, members);
    };
    line("@!{} bra {};", joins.operand, end);
    if (takesOther.of) trade("@" + takesOther.operand);
    trade(takesOther.of ? "@!" + takesOther.operand : "");
    const std::string isMember =
        compute("p", "setp.ne.u32", compute("r", "bfe.u32", members + ", " + lane + ", 1") + ", 0");
    line("selp.u32 v{}, {}, {}, {};\n{}:", variable, got, members, isMember, end);

    return [=](Block&, Threads& threads) {
      Threads others = threads;
      const Threads joined = take(others, joins);
      std::array<u32, 32> masks{};
      std::array<u32, 1024> values{};
      for (const Thread* thread : joined) {
        masks[thread->index / 32] |= 1U << thread->index % 32;
        values[thread->index] = given.of(*thread);
      }
      for (Thread* thread : joined) {
        const u32 from = source.of(*thread) % 32;
        const u32 mask = masks[thread->index / 32];
        thread->variables[variable] =
            mask >> from & 1 ? values[thread->index / 32 * 32 + from] : mask;
      }
    };
  }

  RandomKernel kernel_;
  u32 size_;
  bool usesWarps_;
  bool usesBarriers_;
};

}  // namespace

RandomKernel makeRandomKernel(u32 seed) { return Generator(seed).generate(); }

}  // namespace hostwarp::differential
