#include "generator/random_kernel.h"

#include <fmt/core.h>

#include "code/collectives.h"
#include "generator/edge_values.h"
#include "generator/statements.h"

namespace hostwarp::differential {
namespace {

constexpr std::array<u32, 3> kBlockShapes[] = {
    {32, 1, 1}, {64, 1, 1},  {128, 1, 1}, {256, 1, 1}, {75, 1, 1}, {7, 1, 1},  {24, 1, 1},
    {48, 1, 1}, {16, 16, 1}, {32, 4, 1},  {8, 4, 2},   {48, 2, 1}, {10, 5, 1}, {3, 3, 2}};

void chooseFeatures(Program& program) {
  const std::pair<Feature, u32> oneInSoMany[] = {
      {Feature::Guards, 2},           {Feature::Longs, 4},
      {Feature::Floats, 4},           {Feature::Tables, 4},
      {Feature::ShortAddresses, 3},   {Feature::Calls, 7},
      {Feature::Barriers, 3},         {Feature::Warps, 3},
      {Feature::OpenOperands, 6},     {Feature::AbsentLanes, 2},
      {Feature::ConflictingStores, 8}};
  for (const auto& [feature, rarity] : oneInSoMany) {
    if (program.random.oneIn(rarity) && !program.options.without.contains(feature))
      program.features.insert(feature);
  }
}

void declareArrays(Program& program) {
  program.input = {"input", Space::Global, kRandomWords,
                   [](Block& block, Thread&) { return block.memory.input.data(); }};
  program.output = {"output", Space::Global,
                    kCounters + kWarpWords + kOutputsPerThread * program.blocks * program.blockSize,
                    [](Block& block, Thread&) { return block.memory.output.data(); }};
  if (program.has(Feature::Barriers))
    program.tile = declareShared(program.module, program.blockSize);
  if (program.has(Feature::Tables) || program.has(Feature::Calls))
    program.ownShared = declareShared(program.module, program.blockSize);
  if (!program.has(Feature::Tables)) return;
  program.lookups.push_back(program.input);
  for (const Space space : {Space::Global, Space::Constant, Space::Constant}) {
    std::vector<u32> contents(kLookupWords);
    for (u32& word : contents) word = program.random.word();
    program.lookups.push_back(declareReadOnly(program.module, space, contents));
  }
  for (u32 i = 0; i < 2; ++i)
    program.lookups.push_back(
        declareShared(program.module, std::min(kLookupWords, program.blockSize)));
}

void fillSharedMemory(Body& body) {
  Builder& code = body.code;
  const Program& program = body.program;
  std::vector<Array> arrays = program.lookups;
  arrays.insert(arrays.end(), {program.tile, program.ownShared});
  for (const Array& array : arrays) {
    if (array.space != Space::Shared) continue;
    const auto fill = [&] {
      const Value word = code.compute("add.u32", {body.index, body.random.word()});
      store(code, elementOf(code, array, body.index), word);
    };
    if (array.words == program.blockSize)
      fill();
    else
      code.branch(code.compute("setp.lt.u32", {body.index, array.words}), fill);
  }
  if (program.has(Feature::Barriers) || program.has(Feature::Tables)) syncBlock(code);
}

void storeVariables(Body& body) {
  const auto& [ofBlock, ofWarp, ofThread] = body.variables;
  Value mixed = 0;
  for (u32 i = 0; i < kVariablesPerScope; ++i) {
    store(body.code, outputOf(body, kOutputsPerThread - kFinalOutputs + i), ofThread[i]);
    for (const Value& variable : {ofBlock[i], ofWarp[i]})
      mixed = body.code.compute("mad.lo.u32", {mixed, 3, variable});
  }
  store(body.code, outputOf(body, kOutputsPerThread - 1), mixed);
}

Routine writeKernel(Program& program, u32 argument) {
  Body body(program, true);
  Builder& code = body.code;
  code.declare({".reg .b64 input, output; .reg .b32 depth; .reg .pred idle;", ""});
  code.write({fmt::format("mov.u32 depth, %ntid.z; setp.gt.u32 idle, depth, {}; @idle ret;",
                          kDeepestBlock),
              fmt::format("if (blockDim.z > {}) return;", kDeepestBlock)});
  for (const char* name : {"input", "output"})
    code.write({fmt::format("ld.param.u64 {0}, [{0}_]; cvta.to.global.u64 {0}, {0};", name), ""});
  body.argument = code.produce(Type::Word, {"ld.param.u32 $0, [argument];", "$0 = argument;"}, {},
                               [=](Block&, Thread&) { return argument; });
  beginBody(body);
  fillSharedMemory(body);

  // Compiling is most of the cost, and small kernels find most faults.
  const u32 usual = program.random.oneIn(32) ? 32 : 3 + program.random.below(12);
  body.budget = program.options.statements ? program.options.statements : usual;
  const Place top{Scope::Block};
  if (program.has(Feature::Calls)) {
    body.budget -= body.budget / 3;
    writeSome(body, top, 1);
    write(body, top, callFromKernel);
  }
  while (body.budget > 0) writeSome(body, top, 1);
  storeVariables(body);

  Routine routine = code.finish({"ret;", "return;"});
  const std::string& name = program.module.kernel;
  program.module.define({".visible .entry " + name +
                             "(.param .u64 input_, .param .u64 output_, .param .u32 argument)",
                         "extern \"C\" __global__ void " + name +
                             "(unsigned* input, unsigned* output, unsigned argument)"},
                        routine.text);
  return routine;
}

// Small words make usable indices. The first stays 0, for loops to poll.
std::vector<u32> makeInput(Random& random) {
  const u32 shift = random.among({0U, 24U});
  std::vector<u32> input(kRandomWords);
  for (u32 i = 1; i < kRandomWords; ++i) input[i] = random.word() >> shift;
  appendEdgeValues(input);
  return input;
}

}  // namespace

RandomKernel makeRandomKernel(u32 seed, const Options& options) {
  const auto program = std::make_shared<Program>(
      Program{options, Random(seed), {options.language, fmt::format("kernel{}", seed)}});
  Random& random = program->random;
  chooseFeatures(*program);
  program->block = random.from(kBlockShapes);
  program->blockSize = program->block[0] * program->block[1] * program->block[2];
  program->blocks = random.among({1U, 2U, 3U, 5U});
  program->readsBlockShape = random.oneIn(2);
  program->callScope = random.among({Scope::Block, Scope::Warp, Scope::Thread, Scope::Thread});
  const u32 argument = random.among({5U, 37U, 64U, 200U, -9U, 0x7fffffe7U});
  declareArrays(*program);
  if (program->has(Feature::Calls)) declareFunctions(*program, seed);
  const Routine routine = writeKernel(*program, argument);
  defineFunctions(*program);

  const auto model = [program, routine](Memory& memory) {
    for (u32 number = 0; number < program->blocks; ++number) {
      std::vector<Thread> all(program->blockSize, {0, routine.blankFrame});
      Threads threads;
      for (Thread& thread : all) {
        thread.index = threads.size();
        threads.push_back(&thread);
      }
      Block block{memory, number, std::vector<u32>(program->module.sharedWords)};
      routine.run(block, threads);
    }
  };
  return {program->module.kernel,
          program->module.declarations + program->module.definitions,
          program->statements,
          program->block,
          program->blocks,
          argument,
          {makeInput(random), std::vector<u32>(program->output.words)},
          model};
}

}  // namespace hostwarp::differential
