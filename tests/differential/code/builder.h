// Builds one function twice: as text in one language, and as steps that the model runs.
#pragma once

#include "code/operators.h"

namespace hostwarp::differential {

// A finished function's body.
struct Routine {
  std::string text;
  Step run;
  Frame blankFrame;
};

// Replaces $0, $1 and so on.
Spelling withOperands(const Spelling& pattern, const Values& operands);

class Builder {
 public:
  using Part = std::function<void()>;  // Adds code to this builder.

  explicit Builder(Language language) : language_(language) {}

  Value fresh(Type type);
  Value compute(const Operator& chosen, const Values& operands);
  Value compute(std::string_view ptxName, const Values& operands);
  void assign(const Value& variable, const Value& value);

  void branch(const Value& test, const Part& then, const Part& otherwise = [] {});
  // As a branch, but PTX guards each instruction instead.
  void predicated(const Value& test, const Part& then);
  // Repeats both parts until every thread has left.
  void loop(const std::optional<Value>& startsInMiddle, const Part& upper, const Part& lower);
  void breakIf(const Value& test);
  void returnIf(const Value& test);
  // Runs `part` and takes back its code, though not what it declared.
  void discard(const Part& part);

  // What new primitives are made of: text, and the model's step for it.
  void write(const Spelling& pattern, const Values& operands = {});
  void declare(const Spelling& declaration);
  void model(Step step) { steps_.push_back(std::move(step)); }
  void modelEach(const std::function<void(Block&, Thread&)>& action);
  // A fresh register, which `text` sets as $0.
  Value produce(Type type, const Spelling& text, Values operands,
                const std::function<u64(Block&, Thread&)>& meaning);
  u32 reserveLocalWords(u32 count);  // Gives their place in the frame.
  std::string freshName(const char* stem) { return stem + std::to_string(names_++); }

  // `epilogue` is where every return leads.
  Routine finish(const Spelling& epilogue);

 private:
  Step nested(const Part& part);

  Language language_;
  std::string declarations_, text_;
  std::vector<Step> steps_;
  u32 registers_ = 0, localWords_ = 0, names_ = 0, depth_ = 1;
  std::string guard_, loopEnd_;
};

}  // namespace hostwarp::differential
