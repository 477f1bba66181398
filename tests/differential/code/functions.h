// Device functions, and the ways to call them.
#pragma once

#include <memory>

#include "code/builder.h"
#include "code/module.h"

namespace hostwarp::differential {

// It returns a word. It is declared before its body is built, so that it can be called from there.
struct Function {
  std::string name;
  std::vector<Type> signature;
  Values parameters;  // The registers that receive them.
  Value result;
  Routine routine;
};

// The model's steps point to these, so they must outlive it.
using Functions = std::vector<std::unique_ptr<Function>>;

std::unique_ptr<Function> declareFunction(Module& module, const std::vector<Type>& signature);
// Sets the function's `parameters` and `result`.
void beginFunction(Builder& code, Function& function);
void endFunction(Builder& code, Module& module, Function& function, bool mayBeInlined);

Value callDirectly(Builder& code, const Function& function, const Values& arguments);
// Each of these calls function number `pick`. They all have one signature.
Value callThroughTable(Builder& code, Module& module, const Functions& functions, const Value& pick,
                       const Values& arguments);
// Each function has a class, and a local object whose field is added to the first argument.
Value callVirtually(Builder& code, Module& module, const Functions& functions, const Values& fields,
                    const Value& pick, const Values& arguments);

}  // namespace hostwarp::differential
