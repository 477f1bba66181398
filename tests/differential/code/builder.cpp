#include "code/builder.h"

#include <fmt/core.h>

namespace hostwarp::differential {

Spelling withOperands(const Spelling& pattern, const Values& operands) {
  const auto fill = [&](Language language) {
    std::string text = pattern.in(language);
    for (size_t at = 0; (at = text.find('$', at)) != std::string::npos;)
      text.replace(at, 2, operands.at(text[at + 1] - '0').name().in(language));
    return text;
  };
  return {fill(Language::Ptx), fill(Language::Cuda)};
}

void Builder::write(const Spelling& pattern, const Values& operands) {
  const std::string line = withOperands(pattern, operands).in(language_);
  if (!line.empty()) text_ += std::string(2 * depth_, ' ') + guard_ + line + '\n';
}

// At the top, so that a jump into a loop skips no declaration.
void Builder::declare(const Spelling& declaration) {
  if (!declaration.in(language_).empty()) declarations_ += "  " + declaration.in(language_) + '\n';
}

Value Builder::fresh(Type type) {
  Value value(type, 0);
  value.slot = registers_++;
  const Spelling name = nameOf(type);
  declare(withOperands({".reg ." + name.ptx + " $0;", name.cuda + " $0;"}, {value}));
  return value;
}

u32 Builder::reserveLocalWords(u32 count) { return (localWords_ += count) - count; }

void Builder::modelEach(const std::function<void(Block&, Thread&)>& action) {
  model([action](Block& block, Threads& threads) {
    for (Thread* thread : threads) action(block, *thread);
  });
}

Value Builder::produce(Type type, const Spelling& text, Values operands,
                       const std::function<u64(Block&, Thread&)>& meaning) {
  const Value result = fresh(type);
  operands.insert(operands.begin(), result);
  write(text, operands);
  modelEach([=](Block& block, Thread& thread) { result.set(thread, meaning(block, thread)); });
  return result;
}

Value Builder::compute(const Operator& chosen, const Values& operands) {
  std::string ptx = chosen.spelling.ptx;
  if (!ptx.ends_with(';') && !ptx.ends_with('}')) {
    for (size_t i = 0; i <= operands.size(); ++i)
      ptx += fmt::format(" ${}{}", i, i < operands.size() ? ',' : ';');
  }
  return produce(chosen.result, {ptx, "$0 = " + chosen.spelling.cuda + ";"}, operands,
                 [&chosen, operands](Block&, Thread& thread) {
                   std::array<u64, 3> bits{};
                   for (size_t i = 0; i < operands.size(); ++i) bits[i] = operands[i].of(thread);
                   if (chosen.rounding == FE_TONEAREST) return chosen.apply(bits);
                   std::fesetround(chosen.rounding);
                   const u64 result = chosen.apply(bits);
                   std::fesetround(FE_TONEAREST);
                   return result;
                 });
}

Value Builder::compute(std::string_view ptxName, const Values& operands) {
  return compute(operatorNamed(ptxName, operands[0].type), operands);
}

void Builder::assign(const Value& variable, const Value& value) {
  write({"mov." + nameOf(variable.type).ptx + " $0, $1;", "$0 = $1;"}, {variable, value});
  modelEach([=](Block&, Thread& thread) { variable.set(thread, value.of(thread)); });
}

void Builder::discard(const Part& part) {
  const size_t characters = text_.size(), steps = steps_.size();
  part();
  text_.resize(characters);
  steps_.resize(steps);
}

}  // namespace hostwarp::differential
