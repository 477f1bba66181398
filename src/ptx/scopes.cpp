#include "ptx/scopes.h"

#include <algorithm>
#include <charconv>

#include "ptx/lexer.h"

namespace hostwarp::ptx {
namespace {

std::string_view labelOf(const Statement& statement) {
  if (const auto* label = std::get_if<Label>(&statement.content)) return label->name;
  if (const auto* list = std::get_if<TargetList>(&statement.content)) return list->name;
  if (const auto* prototype = std::get_if<Prototype>(&statement.content)) return prototype->name;
  return {};
}

// A label can be used before its place, so each is declared as soon as its scope begins. Returns
// the labels of each scope, by the position at which its statements first appear.
std::unordered_map<size_t, std::vector<Statement*>> labelsByScopeStart(
    std::span<Statement> statements) {
  std::unordered_map<size_t, std::vector<Statement*>> labels;
  std::vector<size_t> starts{0};
  for (size_t i = 0; i < statements.size(); ++i) {
    if (std::holds_alternative<ScopeStart>(statements[i].content)) {
      starts.push_back(i + 1);
    } else if (std::holds_alternative<ScopeEnd>(statements[i].content)) {
      starts.pop_back();
      if (starts.empty()) starts.push_back(i + 1);
    } else if (!labelOf(statements[i]).empty()) {
      labels[starts.back()].push_back(&statements[i]);
    }
  }
  return labels;
}

}  // namespace

Scopes::Shadows& Scopes::shadowsOf(const ParsedVariable& variable) {
  return (variable.range ? ranges_ : names_)[variable.name];
}

void Scopes::push(Shadows& shadows, Binding binding) {
  shadows.push_back({binding, declaredIn_.size()});
  declaredIn_.back().push_back(&shadows);
}

void Scopes::declare(const ParsedVariable& variable) {
  shadowsOf(variable).push_back({{.variable = &variable}, 1});
}

void Scopes::declare(std::string_view name, Statement& statement) {
  Shadows& shadows = labels_[name];
  if (!shadows.empty() && shadows.back().depth == declaredIn_.size())
    throw PtxError(statement.line, "the label " + inQuotes(name) + " is defined twice");
  push(shadows, {.statement = &statement});
}

bool Scopes::isVisible(const ParsedVariable& variable) const {
  const Shadows& shadows = (variable.range ? ranges_ : names_).at(variable.name);
  return std::any_of(shadows.rbegin(), shadows.rend(),
                     [&](const Entry& entry) { return entry.binding.variable == &variable; });
}

void Scopes::leave(uint32_t line) {
  if (declaredIn_.size() == 1) throw PtxError(line, "this '}' closes nothing");
  for (Shadows* shadows : declaredIn_.back())
    if (!shadows->empty() && shadows->back().depth == declaredIn_.size()) shadows->pop_back();
  declaredIn_.pop_back();
}

void Scopes::bind(Operand& operand) const {
  for (Operand& element : operand.elements) bind(element);
  if (operand.name.empty()) return;

  size_t deepest = 0;
  const auto consider = [&](const Entry& entry, uint32_t index) {
    if (entry.depth <= deepest) return;
    deepest = entry.depth;
    operand.binding = entry.binding;
    operand.binding.index = index;
  };
  for (const auto* table : {&names_, &labels_})
    if (const auto found = table->find(operand.name); found != table->end())
      if (!found->second.empty()) consider(found->second.back(), 0);
  if (Statement* statement = operand.binding.statement)
    if (auto* label = std::get_if<Label>(&statement->content)) label->isUsed = true;

  const size_t stemLength = operand.name.find_last_not_of("0123456789") + 1;
  const std::string_view digits = operand.name.substr(stemLength);
  uint32_t index = 0;
  if (std::from_chars(digits.begin(), digits.end(), index).ec != std::errc()) return;
  const auto found = ranges_.find(operand.name.substr(0, stemLength));
  if (found == ranges_.end()) return;
  for (size_t i = found->second.size(); i-- > 0;)
    if (index < *found->second[i].binding.variable->range) return consider(found->second[i], index);
}

void Scopes::resolve(std::span<Statement> statements) {
  const auto labels = labelsByScopeStart(statements);
  for (size_t i = 0; i < statements.size(); ++i) {
    if (const auto found = labels.find(i); found != labels.end())
      for (Statement* label : found->second) declare(labelOf(*label), *label);

    auto& content = statements[i].content;
    if (auto* instruction = std::get_if<Instruction>(&content)) {
      if (instruction->guard) bind(*instruction->guard);
      for (Operand& operand : instruction->operands) bind(operand);
    } else if (auto* list = std::get_if<TargetList>(&content)) {
      for (Operand& target : list->targets) bind(target);
    } else if (const auto* declaration = std::get_if<Declaration>(&content)) {
      for (const ParsedVariable& variable : declaration->variables)
        push(shadowsOf(variable), {.variable = &variable});
    } else if (std::holds_alternative<ScopeStart>(content)) {
      declaredIn_.emplace_back();
    } else if (std::holds_alternative<ScopeEnd>(content)) {
      leave(statements[i].line);
    }
  }
  for (const auto& [start, ofScope] : labels)
    for (const Statement* label : ofScope) labels_[labelOf(*label)].clear();
}

}  // namespace hostwarp::ptx
