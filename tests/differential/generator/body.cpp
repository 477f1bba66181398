#include "generator/body.h"

#include "generator/expressions.h"

namespace hostwarp::differential {
namespace {

Value special(Builder& code, const char* ptx, const std::string& cuda,
              const std::function<u64(Block&, Thread&)>& meaning) {
  return code.produce(Type::Word, {std::string("mov.u32 $0, ") + ptx + ";", "$0 = " + cuda + ";"},
                      {}, meaning);
}

void findPosition(Body& body) {
  Builder& code = body.code;
  const Program& program = body.program;
  const u32 columns = program.block[0], rows = program.block[1];
  Value width = columns, height = rows;
  if (program.readsBlockShape) {
    width = special(code, "%ntid.x", "blockDim.x", [=](Block&, Thread&) { return columns; });
    height = special(code, "%ntid.y", "blockDim.y", [=](Block&, Thread&) { return rows; });
  }
  body.x = special(code, "%tid.x", "threadIdx.x",
                   [=](Block&, Thread& thread) { return thread.index % columns; });
  body.y = special(code, "%tid.y", "threadIdx.y",
                   [=](Block&, Thread& thread) { return thread.index / columns % rows; });
  const Value z = special(code, "%tid.z", "threadIdx.z",
                          [=](Block&, Thread& thread) { return thread.index / columns / rows; });
  body.block =
      special(code, "%ctaid.x", "blockIdx.x", [](Block& block, Thread&) { return block.number; });
  body.index = columns == program.blockSize
                   ? body.x
                   : code.compute("mad.lo.u32",
                                  {code.compute("mad.lo.u32", {z, height, body.y}), width, body.x});
  body.global = code.compute("mad.lo.u32", {body.block, program.blockSize, body.index});
  body.warp = code.compute("shr.u32", {body.index, 5});
  body.lane = body.random.oneIn(2)
                  ? code.compute("and.b32", {body.index, kWarpSize - 1})
                  : special(code, "%laneid", body.index.name().cuda + " % warpSize",
                            [](Block&, Thread& thread) { return thread.index % kWarpSize; });
}

}  // namespace

void beginBody(Body& body) {
  findPosition(body);
  for (const Scope scope : {Scope::Block, Scope::Warp, Scope::Thread}) {
    for (Value& variable : body.variables[static_cast<size_t>(scope)]) {
      variable = body.code.fresh(Type::Word);
      body.code.assign(variable, body.random.oneIn(2) ? constant(body) : position(body, scope));
    }
  }
  for (u32 count = body.program.has(Feature::Tables) ? 2 : 1; count > 0; --count) {
    const Pointer start =
        startOf(body.code, body.locals.emplace_back(declareLocal(body.code, kLocalWords)));
    for (u32 word = 0; word < kLocalWords; ++word)
      store(body.code, advance(body.code, start, word), 100 * count + word);
  }
}

}  // namespace hostwarp::differential
