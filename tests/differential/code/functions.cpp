#include "code/functions.h"

#include <fmt/core.h>

#include "code/pointer_tables.h"

namespace hostwarp::differential {
namespace {

Spelling parameterList(const std::vector<Type>& signature) {
  std::vector<Spelling> parameters;
  for (const Type type : signature) {
    parameters.push_back({fmt::format(".param .{} in{}", nameOf(type).ptx, parameters.size()),
                          fmt::format("{} in{}", nameOf(type).cuda, parameters.size())});
  }
  return listOf(parameters);
}

Spelling headOf(const Function& function, const char* qualifier = "") {
  const Spelling list = parameterList(function.signature);
  return {fmt::format(".func (.param .b32 out) {}({})", function.name, list.ptx),
          fmt::format("__device__ {}unsigned {}({})", qualifier, function.name, list.cuda)};
}

void run(const Function& function, Block& block, const Threads& threads, const Values& arguments,
         const Value& result) {
  std::vector<Frame> callers;
  for (Thread* thread : threads) {
    Frame frame = function.routine.blankFrame;
    for (size_t i = 0; i < arguments.size(); ++i)
      frame.registers[*function.parameters[i].slot] = arguments[i].of(*thread);
    callers.push_back(std::exchange(thread->frame, std::move(frame)));
  }
  Threads running = threads;
  function.routine.run(block, running);
  for (size_t i = 0; i < threads.size(); ++i) {
    const u64 returned = function.result.of(*threads[i]);
    threads[i]->frame = std::move(callers[i]);
    result.set(*threads[i], returned);
  }
}

// Writes a call of `callee`, which in PTX is a name, or a register if `isIndirect`.
Value writeCall(Builder& code, const Spelling& callee, bool isIndirect, const Values& arguments) {
  const Value result = code.fresh(Type::Word);
  std::string setUp;
  std::vector<Spelling> names, blanks;
  for (const Value& argument : arguments) {
    const std::string type = nameOf(argument.type).ptx, name = fmt::format("pass{}", names.size());
    setUp +=
        fmt::format(".param .{0} {1}; st.param.{0} [{1}], {2}; ", type, name, argument.name().ptx);
    names.push_back({name, argument.name().cuda});
    blanks.push_back({".param ." + type + " _", ""});
  }
  const std::string prototype = isIndirect ? code.freshName("prototype") : "";
  if (isIndirect)
    setUp +=
        fmt::format("{}: .callprototype (.param .b32 _) _ ({}); ", prototype, listOf(blanks).ptx);
  code.write(
      {fmt::format("{{ {}.param .b32 got; call (got), {}, ({}){}; ld.param.b32 $0, [got]; }}",
                   setUp, callee.ptx, listOf(names).ptx, isIndirect ? ", " + prototype : ""),
       fmt::format("$0 = {}({});", callee.cuda, listOf(names).cuda)},
      {result});
  return result;
}

void modelPickedCall(Builder& code, const Functions& functions, const Value& pick,
                     const Values& arguments, const Value& result) {
  code.model([=, &functions](Block& block, Threads& threads) {
    std::vector<Threads> callers(functions.size());
    for (Thread* thread : threads) callers[pick.of(*thread)].push_back(thread);
    for (size_t i = 0; i < functions.size(); ++i)
      run(*functions[i], block, callers[i], arguments, result);
  });
}

// Gives the class's name, which in PTX is that of its table of methods.
std::string declareClass(Module& module, const std::string& base, const Function& function) {
  std::string name = module.freshName("class"), arguments = "in0 + field";
  for (size_t i = 1; i < function.signature.size(); ++i) arguments += fmt::format(", in{}", i);
  module.declare(
      {fmt::format(".global .align 8 .u64 {}[3] = {{0, 0, {}}};", name, function.name),
       fmt::format("struct {} : {} {{ __device__ unsigned call({}) override {{ return "
                   "{}({}); }} }};",
                   name, base, parameterList(function.signature).cuda, function.name, arguments)});
  return name;
}

}  // namespace

std::unique_ptr<Function> declareFunction(Module& module, const std::vector<Type>& signature) {
  auto function = std::make_unique<Function>(Function{module.freshName("function"), signature});
  const Spelling head = headOf(*function);
  module.declare({head.ptx + ";", head.cuda + ";"});
  return function;
}

void beginFunction(Builder& code, Function& function) {
  for (const Type type : function.signature) {
    const size_t position = function.parameters.size();
    code.write({fmt::format("ld.param.{} $0, [in{}];", nameOf(type).ptx, position),
                fmt::format("$0 = in{};", position)},
               {function.parameters.emplace_back(code.fresh(type))});
  }
  function.result = code.fresh(Type::Word);
}

void endFunction(Builder& code, Module& module, Function& function, bool mayBeInlined) {
  function.routine =
      code.finish(withOperands({"st.param.b32 [out], $0; ret;", "return $0;"}, {function.result}));
  module.define(headOf(function, mayBeInlined ? "" : "__noinline__ "), function.routine.text);
}

Value callDirectly(Builder& code, const Function& function, const Values& arguments) {
  const Value result = writeCall(code, {function.name, function.name}, false, arguments);
  code.model([=, &function](Block& block, Threads& threads) {
    run(function, block, threads, arguments, result);
  });
  return result;
}

Value callThroughTable(Builder& code, Module& module, const Functions& functions, const Value& pick,
                       const Values& arguments) {
  std::vector<Spelling> names;
  for (const auto& function : functions) names.push_back({function->name, function->name});
  const std::string table = module.freshName("table"), list = listOf(names).ptx;
  module.declare(
      {fmt::format(".global .align 8 .u64 {}[{}] = {{{}}};", table, names.size(), list),
       fmt::format("__device__ decltype(&{}) {}[] = {{{}}};", names[0].cuda, table, list)});
  const Value address = code.fresh(Type::Long);
  code.write({loadEntry(table, Space::Global, 8), ""}, {address, pick});
  const Value result =
      writeCall(code, withOperands({"$0", table + "[$1]"}, {address, pick}), true, arguments);
  modelPickedCall(code, functions, pick, arguments, result);
  return result;
}

// In PTX an object is the address of its methods and then its field, and the caller adds the field.
Value callVirtually(Builder& code, Module& module, const Functions& functions, const Values& fields,
                    const Value& pick, const Values& arguments) {
  const std::string base = module.freshName("base"), objects = code.freshName("objects");
  module.declare({"", fmt::format("struct {} {{ unsigned field; __device__ virtual unsigned "
                                  "call({}) = 0; }};",
                                  base, parameterList(functions[0]->signature).cuda)});
  code.declare({fmt::format(".local .align 16 .b8 {}[{}];", objects, 16 * functions.size()), ""});
  const Value address = code.fresh(Type::Long);
  std::string pointers;
  code.write({"", "{"});
  for (size_t i = 0; i < functions.size(); ++i) {
    const std::string type = declareClass(module, base, *functions[i]);
    code.write({fmt::format("mov.u64 $0, {0}; cvta.global.u64 $0, $0; add.u64 $0, $0, 16; "
                            "st.local.u64 [{1} + {2}], $0; st.local.u32 [{1} + {3}], $1;",
                            type, objects, 16 * i, 16 * i + 8),
                fmt::format("{0} object{1}; object{1}.field = $1;", type, i)},
               {address, fields[i]});
    pointers += fmt::format("&object{}, ", i);
  }
  Values withField = arguments;
  withField[0] = code.produce(
      Type::Word,
      {fmt::format("mov.u64 $3, {}; mad.wide.u32 $3, $2, 16, $3; ld.local.u32 $0, [$3 + 8]; "
                   "add.u32 $0, $0, $1; ld.local.u64 $3, [$3]; ld.u64 $3, [$3];",
                   objects),
       fmt::format("{}* {}[] = {{{}}}; $0 = $1;", base, objects, pointers)},
      {arguments[0], pick, address}, [=](Block&, Thread& thread) {
        return static_cast<u32>(arguments[0].of(thread) + fields[pick.of(thread)].of(thread));
      });
  const Value result = writeCall(
      code, withOperands({"$0", objects + "[$1]->call"}, {address, pick}), true, withField);
  code.write({"", "}"});
  modelPickedCall(code, functions, pick, withField, result);
  return result;
}

}  // namespace hostwarp::differential
