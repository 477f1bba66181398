// Functions of random statements, which call each other while their depth lasts.
#include "generator/statements.h"

namespace hostwarp::differential {
namespace {

enum Parameter : u32 { kValue, kDepth, kOwnWord, kInput, kOutput, kArgument };

void call(Body& body, const Place& place, const Value& depth) {
  Builder& code = body.code;
  Program& program = body.program;
  const Functions& functions = program.functions;
  Values arguments{expression(body, place, Scope::Thread, 1),
                   depth,
                   anyOwnWord(body, place).address,
                   toGeneric(code, startOf(code, program.input)).address,
                   toGeneric(code, startOf(code, program.output)).address,
                   body.argument};
  while (arguments.size() < functions[0]->signature.size())
    arguments.emplace_back(functions[0]->signature[arguments.size()], 0);

  if (body.random.oneIn(3))
    return absorb(body, callDirectly(code, *body.random.from(functions), arguments));
  const Scope scope = std::min(program.callScope, scopeWithin(body, Scope::Block));
  const Value pick = indexBelow(body, place, scope, functions.size());
  if (body.random.oneIn(2))
    return absorb(body, callThroughTable(code, program.module, functions, pick, arguments));
  Values fields(functions.size());
  for (Value& field : fields) field = expression(body, place, Scope::Thread, 0);
  absorb(body, callVirtually(code, program.module, functions, fields, pick, arguments));
}

// The place's theme is the function's own depth.
void recurse(Body& body, const Place& place) {
  const Value depth = place.theme->value;
  body.code.branch(body.code.compute("setp.ne.u32", {depth, 0}), [&] {
    call(body, inside(place, place.scope), body.code.compute("sub.u32", {depth, 1}));
  });
}

void define(Program& program, Function& function) {
  Body body(program, false);
  Builder& code = body.code;
  beginFunction(code, function);
  const Values& parameters = function.parameters;
  code.declare({".reg .b64 input, output;", "unsigned *input, *output;"});
  code.write(
      {"cvta.to.global.u64 input, $0; cvta.to.global.u64 output, $1;", "input = $0, output = $1;"},
      {parameters[kInput], parameters[kOutput]});
  body.argument = parameters[kArgument];
  beginBody(body);

  // An early return gives the first variable.
  auto& variables = body.variables[static_cast<size_t>(Scope::Thread)];
  variables[0] = function.result;
  code.assign(function.result, parameters[kValue]);
  const Pointer own{parameters[kOwnWord], Space::Generic};
  absorb(body, load(code, own));

  // Loops in functions do not nest, and hold no calls, or a run would be long.
  const Place top{program.callScope, 2};
  body.budget = 1 + body.random.below(3);
  writeSome(body, top, 2);
  for (u32 calls = body.random.among({0U, 1U, 1U, 1U, 2U}); calls > 0; --calls)
    write(body, {top.scope, top.depth, false, Theme{parameters[kDepth], top.scope}}, recurse);
  if (body.budget > 0) writeSome(body, top, 2);
  store(code, own, variables[1]);
  code.assign(function.result, code.compute("mad.lo.u32", {variables[2], 5, function.result}));
  endFunction(code, program.module, function, body.random.oneIn(2));
}

}  // namespace

void declareFunctions(Program& program, u32 seed) {
  std::vector<Type> signature{Type::Word,    Type::Word,    Type::Pointer,
                              Type::Pointer, Type::Pointer, Type::Word};
  // A pointer may be to any function of its type in the file. Unused parameters give the kernels
  // of one file different types, so that each is compiled with its own functions alone.
  for (u32 bits = seed % 127 + 1; bits > 1; bits /= 2)
    signature.push_back(bits % 2 ? Type::Long : Type::Word);
  for (u32 count = program.random.among({1U, 2U, 2U, 3U}); count > 0; --count)
    program.functions.push_back(declareFunction(program.module, signature));
}

void defineFunctions(Program& program) {
  for (const auto& function : program.functions) define(program, *function);
}

void callFromKernel(Body& body, const Place& place) {
  const Scope scope = std::min(body.program.callScope, scopeWithin(body, Scope::Block));
  call(body, place, indexBelow(body, place, scope, place.depth == 0 ? 4 : 2));
}

}  // namespace hostwarp::differential
