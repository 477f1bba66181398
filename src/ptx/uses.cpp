#include <unordered_set>

#include "ptx/body.h"
#include "ptx/module.h"

namespace hostwarp::ptx {
namespace {

class UseFinder {
 public:
  explicit UseFinder(const ParsedModule& module) : module_(module) {}

  void operator()(const Instruction& instruction) {
    const Operand* callee = instruction.is("call") ? calleeOf(instruction) : nullptr;
    for (const Operand& operand : instruction.operands) {
      if (&operand != callee)
        visit(operand);
      else if (const ParsedFunction* function =
                   operand.binding ? nullptr : module_.findFunction(operand.name))
        addOnce(uses.called, function, called_);
      else
        uses.callsIndirectly = true;
    }
  }

  void operator()(const Declaration& declaration) {
    for (const ParsedVariable& variable : declaration.variables) {
      if (variable.space == StateSpace::Shared) uses.ownShared.push_back(variable);
      if (variable.space == StateSpace::Local) uses.localBytes += variable.bytes;
      if (variable.space > StateSpace::Shared) visitName(hoistedName(module_, variable));
    }
  }

  void operator()(const TargetList& list) {
    for (const Operand& target : list.targets) visit(target);
  }

  template <class Other>
  void operator()(const Other& /*statement*/) {}

  Uses uses;

 private:
  template <class Item>
  static void addOnce(std::vector<const Item*>& items, const Item* item,
                      std::unordered_set<const ParsedSymbol*>& seen) {
    if (item && seen.insert(item).second) items.push_back(item);
  }

  void visit(const Operand& operand) {
    if (!operand.name.empty() && !operand.binding) visitName(operand.name);
    for (const Operand& element : operand.elements) visit(element);
  }

  void visitName(std::string_view name) {
    addOnce(uses.variables, module_.findVariable(name), named_);
    addOnce(uses.addressed, module_.findFunction(name), named_);
  }

  const ParsedModule& module_;
  std::unordered_set<const ParsedSymbol*> called_, named_;
};

}  // namespace

Uses findUses(const ParsedModule& module, const ParsedFunction& function) {
  UseFinder finder(module);
  for (const Statement& statement : parseBody(function)) std::visit(finder, statement.content);
  return std::move(finder.uses);
}

}  // namespace hostwarp::ptx
