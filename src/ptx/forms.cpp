#include "ptx/forms.h"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "ptx/declarations.h"

namespace hostwarp::ptx {
namespace {

using Words = std::vector<std::string_view>;

struct FormRow {
  Behavior behavior;
  Since since;
  std::string_view pattern;
};
constexpr FormRow kRows[] = {
#define PTX_FORM(behavior, lowering, target, version, pattern) \
  {Behavior::behavior, {target, version}, pattern},
#include "ptx/instructions.def"
};

struct Addition {
  std::string_view pattern;
  Since since;
  bool needsSpecificTarget = false;
};
constexpr Addition kAdditions[] = {
#define PTX_LATER(target, version, pattern) {pattern, {target, version}},
#define PTX_SPECIFIC(pattern) {pattern, {}, true},
#include "ptx/instructions.def"
};

struct Refusal {
  std::string_view pattern, subject;
};
constexpr Refusal kRefusals[] = {
#define PTX_REFUSED(pattern, subject) {pattern, subject},
#include "ptx/instructions.def"
};

// clang-format off
constexpr SpecialRegister kSpecialRegisters[] = {
    {"%tid"}, {"%ntid"}, {"%ctaid"}, {"%nctaid"}, {"%laneid"}, {"%warpid"}, {"%nwarpid", {20, 20}},
    {"%smid"}, {"%nsmid", {20, 20}}, {"%gridid"},
    {"%lanemask_eq", {20, 20}}, {"%lanemask_le", {20, 20}}, {"%lanemask_lt", {20, 20}},
    {"%lanemask_ge", {20, 20}}, {"%lanemask_gt", {20, 20}},
    {"%clusterid", kClusters}, {"%nclusterid", kClusters}, {"%cluster_ctaid", kClusters},
    {"%cluster_nctaid", kClusters}, {"%cluster_ctarank", kClusters},
    {"%cluster_nctarank", kClusters}, {"%is_explicit_cluster", kClusters},
    {"%clock"}, {"%clock_hi", {20, 50}}, {"%clock64", {20, 20}},
    {"%globaltimer", {30, 31}}, {"%globaltimer_lo", {30, 31}}, {"%globaltimer_hi", {30, 31}},
    {"%dynamic_smem_size", {20, 41}}, {"%total_smem_size", {20, 41}}, {"%aggr_smem_size", {90, 81}},
    {"%reserved_smem_offset_begin", {80, 76}}, {"%reserved_smem_offset_end", {80, 76}},
    {"%reserved_smem_offset_cap", {80, 76}}, {"%reserved_smem_offset_", {80, 76}},
    {"%envreg"}, {"%pm"}, {"%current_graph_exec", {50, 80}},
};
// clang-format on

// Removes the text up to the next separator from `rest`, and returns it.
constexpr std::string_view takeUntil(std::string_view& rest, char separator) {
  const size_t length = std::min(rest.find(separator), rest.size());
  const std::string_view piece = rest.substr(0, length);
  rest.remove_prefix(std::min(length + 1, rest.size()));
  return piece;
}

// A star in the model stands for a number.
constexpr bool fits(std::string_view word, std::string_view model) {
  const size_t star = model.find('*');
  if (star == std::string_view::npos) return word == model;
  const size_t end = word.find_first_not_of("0123456789", star);
  return word.starts_with(model.substr(0, star)) && end > star && end < word.size() &&
         word.substr(end) == model.substr(star + 1);
}

// One of the parts of a pattern that spaces separate.
struct PatternPart {
  std::string_view words;
  bool isOptional = false;

  constexpr bool offers(std::string_view word) const {
    for (std::string_view rest = words; !rest.empty();)
      if (fits(word, takeUntil(rest, '|'))) return true;
    return false;
  }
};

constexpr PatternPart takePart(std::string_view& pattern) {
  const std::string_view text = takeUntil(pattern, ' ');
  return text.starts_with('[') ? PatternPart{text.substr(1, text.size() - 2), true}
                               : PatternPart{text};
}

constexpr size_t kMostParts = 16;

constexpr bool isWellFormed(const FormRow& row) {
  size_t count = 0;
  for (std::string_view rest = row.pattern; !rest.empty(); ++count) {
    const std::string_view words = takePart(rest).words;
    if (words.empty() || words.find_first_of("[].") != std::string_view::npos) return false;
  }
  return count <= kMostParts;
}
static_assert(std::ranges::all_of(kRows, isWellFormed));

// A misspelt addition would match nothing, and so let an instruction pass on too old a target.
constexpr bool usesKnownWords(const Addition& addition) {
  std::string_view pattern = addition.pattern;
  for (std::string_view opcodes = takePart(pattern).words; opcodes != "*" && !opcodes.empty();)
    if (!Opcode::exists(takeUntil(opcodes, '|'))) return false;
  while (!pattern.empty())
    for (std::string_view words = takePart(pattern).words; !words.empty();)
      if (!Modifier::exists(takeUntil(words, '|'))) return false;
  return true;
}
static_assert(std::ranges::all_of(kAdditions, usesKnownWords));

// Words of one such class mean different things in different positions.
enum Ordered : uint8_t { Unordered, Types, Layouts, Spaces, OrderedCount };

std::optional<Type> typeOfWord(std::string_view word) {
  return typeNamed(std::string_view(word.data() - 1, word.size() + 1));  // With its dot.
}

Ordered classOf(std::string_view word) {
  if (word == "row" || word == "col") return Layouts;
  if (word == "global" || word.starts_with("shared")) return Spaces;
  return typeOfWord(word) ? Types : Unordered;
}

// `pattern` is what follows the opcode.
bool matches(std::string_view pattern, const Words& modifiers) {
  std::array<PatternPart, kMostParts> parts;
  size_t count = 0;
  while (!pattern.empty()) parts[count++] = takePart(pattern);

  std::array<size_t, OrderedCount> earliest{};
  for (const std::string_view word : modifiers) {
    const Ordered order = classOf(word);
    size_t place = earliest[order];
    while (place < count && !parts[place].offers(word)) ++place;
    if (place == count) return false;
    parts[place] = {{}, true};
    if (order != Unordered) earliest[order] = place + 1;
  }
  return std::ranges::all_of(std::span(parts).first(count), &PatternPart::isOptional);
}

bool mentions(std::string_view pattern, std::string_view word) {
  while (!pattern.empty())
    if (takePart(pattern).offers(word)) return true;
  return false;
}

struct CandidateRow {
  uint32_t row;
  std::string_view pattern;  // After the opcode.
};

const std::vector<CandidateRow>& candidatesFor(std::string_view opcode) {
  static const auto kByOpcode = [] {
    std::unordered_map<std::string_view, std::vector<CandidateRow>> byOpcode{{"", {}}};
    for (uint32_t row = 0; row < std::size(kRows); ++row) {
      std::string_view pattern = kRows[row].pattern;
      for (std::string_view opcodes = takePart(pattern).words; !opcodes.empty();)
        byOpcode[takeUntil(opcodes, '|')].push_back({row, pattern});
    }
    return byOpcode;
  }();
  const auto found = kByOpcode.find(opcode);
  return found == kByOpcode.end() ? kByOpcode.at("") : found->second;
}

class Mnemonic {
 public:
  Mnemonic(std::string_view text, uint32_t line) : text_(text), line_(line) {
    Lexer lexer(text, line);
    opcode = lexer.take();
    while (lexer.at(TokenKind::Dotted)) {
      add(lexer.take());
      if (modifiers.back() == "const") skipConstantBank(lexer);
    }
  }

  // `dotted` includes the dot, which typeOfWord reads.
  void add(std::string_view dotted) { modifiers.push_back(dotted.substr(1)); }

  bool hasOneOf(std::initializer_list<Modifier> choices) const {
    return std::ranges::find_first_of(modifiers, choices, {}, {}, &Modifier::text) !=
           modifiers.end();
  }

  bool isOneOf(std::initializer_list<Opcode> choices) const {
    return std::ranges::find(choices, opcode, &Opcode::text) != choices.end();
  }

  bool includes(std::string_view pattern) const {
    if (const PatternPart opcodes = takePart(pattern);
        opcodes.words != "*" && !opcodes.offers(opcode))
      return false;
    while (!pattern.empty()) {
      const PatternPart part = takePart(pattern);
      if (std::ranges::none_of(modifiers, [&](auto word) { return part.offers(word); }))
        return false;
    }
    return true;
  }

  const Refusal* refusal() const {
    for (const Refusal& refusal : kRefusals) {
      std::string_view pattern = refusal.pattern;
      if (!takePart(pattern).offers(opcode)) continue;
      const auto isNamed = [&](std::string_view word) { return mentions(pattern, word); };
      if (pattern.empty() || std::ranges::any_of(modifiers, isNamed)) return &refusal;
    }
    return nullptr;
  }

  // Fails on an unknown opcode, and on the first modifier that `isKnown` rejects.
  template <class Predicate>
  void checkWords(Predicate isKnown) const {
    if (candidatesFor(opcode).empty()) fail("is not an instruction that we know");
    const auto unknown = std::ranges::find_if_not(modifiers, isKnown);
    if (unknown != modifiers.end())
      fail("has the unknown modifier " + ptx::inQuotes("." + std::string(*unknown)));
  }

  [[noreturn]] void fail(const std::string& cause) const {
    throw PtxError(line_, inQuotes(text_) + " " + cause);
  }

  std::string_view opcode;
  Words modifiers;

 private:
  std::string_view text_;
  uint32_t line_;
};

bool isTakenBy(const std::vector<CandidateRow>& candidates, std::string_view word) {
  return std::ranges::any_of(
      candidates, [&](const CandidateRow& form) { return mentions(form.pattern, word); });
}

std::optional<Form> matchingForm(const Mnemonic& mnemonic) {
  for (const CandidateRow& candidate : candidatesFor(mnemonic.opcode)) {
    if (!matches(candidate.pattern, mnemonic.modifiers)) continue;
    const FormRow& row = kRows[candidate.row];
    Form form{candidate.row, row.behavior, mnemonic.modifiers, {}, row.since};
    for (const std::string_view word : form.modifiers)
      if (const std::optional<Type> type = typeOfWord(word)) form.types.push_back(*type);
    for (const Addition& addition : kAdditions) {
      if (!mnemonic.includes(addition.pattern)) continue;
      form.since.include(addition.since);
      form.needsSpecificTarget |= addition.needsSpecificTarget;
    }
    return form;
  }
  return std::nullopt;
}

bool isForFirstGeneration(const Dialect& dialect) { return dialect.target.capability < 20; }

// Early PTX did not have to say how to round.
void addImpliedRounding(Mnemonic& mnemonic, const Dialect& dialect) {
  if (!mnemonic.hasOneOf({"f32", "f64"}) ||
      mnemonic.hasOneOf({"rn", "rz", "rm", "rp", "approx", "full"}))
    return;
  const bool isSingle = mnemonic.hasOneOf({"f32"});
  if (dialect.version < 14) {
    if (mnemonic.isOneOf({"mad"})) mnemonic.add(".rn");
    if (mnemonic.isOneOf({"div", "rcp", "sqrt"})) mnemonic.add(isSingle ? ".approx" : ".rn");
    if (mnemonic.isOneOf({"rsqrt", "sin", "cos", "lg2", "ex2"})) mnemonic.add(".approx");
  } else if (isSingle && mnemonic.isOneOf({"mad"}) &&
             (dialect.version < 32 || isForFirstGeneration(dialect))) {
    mnemonic.add(".rn");
  }
}

// sm_1x had no subnormal singles, and later GPUs run its code so.
bool flushesUnasked(const Mnemonic& mnemonic, const Dialect& dialect) {
  const bool keepsThem = mnemonic.isOneOf({"cvt"}) && mnemonic.hasOneOf({"f64", "s64", "u64"}) &&
                         dialect.version <= 14;
  return isForFirstGeneration(dialect) && mnemonic.hasOneOf({"f32"}) && !keepsThem;
}

}  // namespace

std::optional<Form> findForm(std::string_view text, uint32_t line, const Dialect& dialect) {
  Mnemonic mnemonic(text, line);
  if (mnemonic.refusal()) return std::nullopt;
  addImpliedRounding(mnemonic, dialect);
  if (flushesUnasked(mnemonic, dialect)) {
    Mnemonic flushing = mnemonic;
    flushing.add(".ftz");
    if (std::optional<Form> form = matchingForm(flushing)) return form;
  }
  return matchingForm(mnemonic);
}

Form decodeForm(std::string_view text, uint32_t line, const Dialect& dialect) {
  if (std::optional<Form> form = findForm(text, line, dialect)) return std::move(*form);
  const Mnemonic mnemonic(text, line);
  if (const Refusal* refusal = mnemonic.refusal())
    mnemonic.fail("cannot run: " + std::string(refusal->subject) + " are not supported");
  const std::vector<CandidateRow>& candidates = candidatesFor(mnemonic.opcode);
  mnemonic.checkWords([&](std::string_view word) { return isTakenBy(candidates, word); });
  mnemonic.fail("lacks a modifier, or has some that do not go together");
}

void checkVocabulary(std::string_view text, uint32_t line) {
  const Mnemonic mnemonic(text, line);
  if (mnemonic.refusal()) return;
  const std::vector<CandidateRow>& candidates = candidatesFor(mnemonic.opcode);
  mnemonic.checkWords([&](std::string_view word) {
    return isTakenBy(candidates, word) || std::ranges::any_of(kRows, [&](const FormRow& row) {
             return mentions(row.pattern, word);
           });
  });
}

std::span<const SpecialRegister> specialRegisters() { return kSpecialRegisters; }

const SpecialRegister* findSpecialRegister(std::string_view name) {
  for (const std::string_view family : {"%envreg", "%pm", "%reserved_smem_offset_"})
    if (name.starts_with(family) && name.find_first_of("0123456789") == family.size())
      name = family;
  const auto* found = std::ranges::find(kSpecialRegisters, name, &SpecialRegister::name);
  return found == std::end(kSpecialRegisters) ? nullptr : found;
}

}  // namespace hostwarp::ptx
