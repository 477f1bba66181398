#include "code/collectives.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace hostwarp::differential {
namespace {

using Lanes = std::vector<std::pair<u32, u32>>;  // Each one's number, and its operand.

// Sets `result` in each thread, from the operands of the threads of its warp that are here.
void modelAcrossWarps(Builder& code, const Value& result, const Value& operand,
                      const std::function<u32(const Thread&, const Lanes&)>& meaning) {
  code.model([=](Block&, Threads& threads) {
    std::map<u32, Lanes> warps;
    for (const Thread* thread : threads)
      warps[thread->index / kWarpSize].emplace_back(thread->index % kWarpSize, operand.of(*thread));
    for (Thread* thread : threads)
      result.set(*thread, meaning(*thread, warps[thread->index / kWarpSize]));
  });
}

u32 lanesWith(u32 wanted, const Lanes& lanes) {
  u32 mask = 0;
  for (const auto& [lane, operand] : lanes) mask |= u32{operand == wanted} << lane;
  return mask;
}

u32 sumOf(u32 /*own*/, const Lanes& lanes) {
  u32 sum = 0;
  for (const auto& [lane, operand] : lanes) sum += operand;
  return sum;
}

u32 leastOf(u32 own, const Lanes& lanes) {
  for (const auto& [lane, operand] : lanes) own = std::min(own, operand);
  return own;
}

}  // namespace

// clang-format off
const std::vector<Vote> kVotes = {
    {{"vote.sync.ballot.b32", "__ballot_sync"}, Type::Predicate, Type::Word,
     [](u32, const Lanes& lanes) { return lanesWith(1, lanes); }},
    {{"vote.sync.any.pred", "__any_sync"}, Type::Predicate, Type::Predicate,
     [](u32, const Lanes& lanes) -> u32 { return lanesWith(1, lanes) != 0; }},
    {{"vote.sync.all.pred", "__all_sync"}, Type::Predicate, Type::Predicate,
     [](u32, const Lanes& lanes) -> u32 { return lanesWith(0, lanes) == 0; }},
    {{"vote.sync.uni.pred", "__uni_sync"}, Type::Predicate, Type::Predicate,
     [](u32 own, const Lanes& lanes) -> u32 { return lanesWith(!own, lanes) == 0; }},
    {{"match.any.sync.b32", "__match_any_sync"}, Type::Word, Type::Word, lanesWith},
    {{"redux.sync.add.u32", "__reduce_add_sync"}, Type::Word, Type::Word, sumOf},
    {{"redux.sync.min.u32", "__reduce_min_sync"}, Type::Word, Type::Word, leastOf},
};
// clang-format on
const Vote& kBallot = kVotes[0];

void syncBlock(Builder& code) { code.write({"barrier.sync 0;", "__syncthreads();"}); }

void syncWarp(Builder& code) { code.write({"bar.warp.sync -1;", "__syncwarp();"}); }

Value countInBlock(Builder& code, const Value& predicate) {
  const Value count = code.fresh(Type::Word);
  code.write({"barrier.red.popc.u32 $0, 0, $1;", "$0 = __syncthreads_count($1);"},
             {count, predicate});
  code.model([=](Block&, Threads& threads) {
    u32 total = 0;
    for (const Thread* thread : threads) total += predicate.of(*thread);
    for (Thread* thread : threads) count.set(*thread, total);
  });
  return count;
}

Value vote(Builder& code, const Vote& kind, const Value& operand, const Value& members) {
  const Value result = code.fresh(kind.result);
  code.write({kind.spelling.ptx + " $0, $1, $2;", "$0 = " + kind.spelling.cuda + "($2, $1);"},
             {result, operand, members});
  modelAcrossWarps(code, result, operand, [&kind, operand](const Thread& thread, const Lanes& all) {
    return kind.apply(operand.of(thread), all);
  });
  return result;
}

Value sourceLane(Builder& code, Shuffle mode, const Value& lane, const Value& argument, u32 width) {
  if (mode == Shuffle::Butterfly) return code.compute("xor.b32", {lane, argument});
  if (mode == Shuffle::Index)
    return code.compute("or.b32", {code.compute("and.b32", {lane, -width}), argument});
  const Value moved = code.compute(mode == Shuffle::Up ? "sub.u32" : "add.u32", {lane, argument});
  const Value stays = code.compute("setp.lt.u32", {code.compute("xor.b32", {lane, moved}), width});
  return code.compute("selp.b32", {moved, lane, stays});
}

Value shuffle(Builder& code, Shuffle mode, const Value& given, const Value& argument, u32 width,
              const Value& source, const Value& members, const std::optional<Value>& takesOther) {
  const Spelling names[] = {{"idx", ""}, {"up", "_up"}, {"down", "_down"}, {"bfly", "_xor"}};
  const Spelling& name = names[static_cast<size_t>(mode)];
  const u32 control = (kWarpSize - width) << 8 | (mode == Shuffle::Up ? 0 : kWarpSize - 1);
  const Value result = code.fresh(Type::Word);
  const auto trade = [&] {
    code.write({fmt::format("shfl.sync.{}.b32 $0, $1, $2, {}, $3;", name.ptx, control),
                fmt::format("$0 = __shfl{}_sync($3, $1, $2, {});", name.cuda, width)},
               {result, given, argument, members});
  };
  if (takesOther) {
    code.predicated(*takesOther, trade);
    code.predicated(code.compute("not.pred", {*takesOther}), trade);
  } else {
    trade();
  }
  modelAcrossWarps(code, result, given, [source](const Thread& thread, const Lanes& lanes) {
    const auto found = std::ranges::find(lanes, source.of(thread), &Lanes::value_type::first);
    return found == lanes.end() ? 0 : found->second;
  });
  return result;
}

}  // namespace hostwarp::differential
