#include "ptx/forms.h"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "ptx/lexer.h"

namespace hostwarp::ptx {
namespace {

using Words = std::vector<std::string_view>;

struct Row {
  Behavior behavior;
  std::string_view pattern;
};
constexpr Row kRows[] = {
#define PTX_FORM(behavior, lowering, pattern) {Behavior::behavior, pattern},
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
constexpr std::string_view kSpecialRegisters[] = {
    "%tid", "%ntid", "%ctaid", "%nctaid", "%laneid", "%warpid", "%nwarpid", "%smid", "%nsmid",
    "%gridid", "%lanemask_eq", "%lanemask_le", "%lanemask_lt", "%lanemask_ge", "%lanemask_gt",
    "%clusterid", "%nclusterid", "%cluster_ctaid", "%cluster_nctaid", "%cluster_ctarank",
    "%cluster_nctarank", "%is_explicit_cluster",
    "%clock", "%clock_hi", "%clock64", "%globaltimer", "%globaltimer_lo", "%globaltimer_hi",
    "%dynamic_smem_size", "%total_smem_size", "%aggr_smem_size", "%reserved_smem_offset_begin",
    "%reserved_smem_offset_end", "%reserved_smem_offset_cap", "%reserved_smem_offset_",
    "%envreg", "%pm", "%current_graph_exec",
};
// clang-format on

// Removes the text up to the next separator from `rest`, and returns it.
constexpr std::string_view takeUntil(std::string_view& rest, char separator) {
  const size_t length = std::min(rest.find(separator), rest.size());
  const std::string_view piece = rest.substr(0, length);
  rest.remove_prefix(std::min(length + 1, rest.size()));
  return piece;
}

// One of the parts of a pattern that spaces separate.
struct Choice {
  std::string_view words;
  bool isOptional = false;

  constexpr bool offers(std::string_view word) const {
    for (std::string_view rest = words; !rest.empty();)
      if (takeUntil(rest, '|') == word) return true;
    return false;
  }
};

constexpr Choice takeChoice(std::string_view& pattern) {
  const std::string_view text = takeUntil(pattern, ' ');
  return text.starts_with('[') ? Choice{text.substr(1, text.size() - 2), true} : Choice{text};
}

constexpr size_t kMostChoices = 16;

constexpr bool isWellFormed(const Row& row) {
  size_t count = 0;
  for (std::string_view rest = row.pattern; !rest.empty(); ++count) {
    const std::string_view words = takeChoice(rest).words;
    if (words.empty() || words.find_first_of("[].") != std::string_view::npos) return false;
  }
  return count <= kMostChoices;
}
static_assert(std::ranges::all_of(kRows, isWellFormed));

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
  std::array<Choice, kMostChoices> choices;
  size_t count = 0;
  while (!pattern.empty()) choices[count++] = takeChoice(pattern);

  std::array<size_t, OrderedCount> earliest{};
  for (const std::string_view word : modifiers) {
    const Ordered order = classOf(word);
    size_t place = earliest[order];
    while (place < count && !choices[place].offers(word)) ++place;
    if (place == count) return false;
    choices[place] = {{}, true};
    if (order != Unordered) earliest[order] = place + 1;
  }
  return std::ranges::all_of(std::span(choices).first(count), &Choice::isOptional);
}

bool mentions(std::string_view pattern, std::string_view word) {
  while (!pattern.empty())
    if (takeChoice(pattern).offers(word)) return true;
  return false;
}

struct Candidate {
  uint32_t row;
  std::string_view pattern;  // After the opcode.
};

const std::vector<Candidate>& candidatesFor(std::string_view opcode) {
  static const auto kByOpcode = [] {
    std::unordered_map<std::string_view, std::vector<Candidate>> byOpcode{{"", {}}};
    for (uint32_t row = 0; row < std::size(kRows); ++row) {
      std::string_view pattern = kRows[row].pattern;
      for (std::string_view opcodes = takeChoice(pattern).words; !opcodes.empty();)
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
    while (lexer.at(TokenKind::Dotted)) modifiers.push_back(lexer.take().substr(1));
  }

  const Refusal* refusal() const {
    for (const Refusal& refusal : kRefusals) {
      std::string_view pattern = refusal.pattern;
      if (!takeChoice(pattern).offers(opcode)) continue;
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
      fail("has the unknown modifier " + quoted("." + std::string(*unknown)));
  }

  [[noreturn]] void fail(const std::string& cause) const {
    throw Error(line_, quoted(text_) + " " + cause);
  }

  std::string_view opcode;
  Words modifiers;

 private:
  std::string_view text_;
  uint32_t line_;
};

bool isTakenBy(const std::vector<Candidate>& candidates, std::string_view word) {
  return std::ranges::any_of(candidates,
                             [&](const Candidate& form) { return mentions(form.pattern, word); });
}

}  // namespace

Form decodeForm(std::string_view text, uint32_t line) {
  Mnemonic mnemonic(text, line);
  if (const Refusal* refusal = mnemonic.refusal())
    mnemonic.fail("cannot run: " + std::string(refusal->subject) + " are not supported");
  const std::vector<Candidate>& candidates = candidatesFor(mnemonic.opcode);
  for (const Candidate& candidate : candidates) {
    if (!matches(candidate.pattern, mnemonic.modifiers)) continue;
    Form form{candidate.row, kRows[candidate.row].behavior, std::move(mnemonic.modifiers), {}};
    for (const std::string_view word : form.modifiers)
      if (const std::optional<Type> type = typeOfWord(word)) form.types.push_back(*type);
    return form;
  }
  mnemonic.checkWords([&](std::string_view word) { return isTakenBy(candidates, word); });
  mnemonic.fail("lacks a modifier, or has some that do not go together");
}

void checkVocabulary(std::string_view text, uint32_t line) {
  const Mnemonic mnemonic(text, line);
  if (mnemonic.refusal()) return;
  const std::vector<Candidate>& candidates = candidatesFor(mnemonic.opcode);
  mnemonic.checkWords([&](std::string_view word) {
    return isTakenBy(candidates, word) ||
           std::ranges::any_of(kRows, [&](const Row& row) { return mentions(row.pattern, word); });
  });
}

std::span<const std::string_view> specialRegisters() { return kSpecialRegisters; }

std::string_view findSpecialRegister(std::string_view name) {
  for (const std::string_view family : {"%envreg", "%pm", "%reserved_smem_offset_"})
    if (name.starts_with(family) && name.find_first_of("0123456789") == family.size())
      return family;
  const auto* found = std::ranges::find(kSpecialRegisters, name);
  return found == std::end(kSpecialRegisters) ? std::string_view() : *found;
}

}  // namespace hostwarp::ptx
