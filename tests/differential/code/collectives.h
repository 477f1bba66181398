// What the lanes of a warp, or the threads of a block, do together. Every living lane that
// `members` names must take part.
#pragma once

#include "code/builder.h"

namespace hostwarp::differential {

enum class Shuffle { Index, Up, Down, Butterfly };

// A lane's result, from its own operand and those of the members, by lane.
struct Vote {
  Spelling spelling;
  Type operand, result;
  u32 (*apply)(u32 own, const std::vector<std::pair<u32, u32>>& members);
};

extern const std::vector<Vote> kVotes;
extern const Vote& kBallot;

void syncBlock(Builder& code);
void syncWarp(Builder& code);
Value countInBlock(Builder& code, const Value& predicate);
Value vote(Builder& code, const Vote& kind, const Value& operand, const Value& members);

// The lane that a shuffle reads. `argument` is below `width`.
Value sourceLane(Builder& code, Shuffle mode, const Value& lane, const Value& argument, u32 width);
// A lane that is absent gives 0. Those for which `takesOther` holds use a second instruction.
Value shuffle(Builder& code, Shuffle mode, const Value& given, const Value& argument, u32 width,
              const Value& source, const Value& members, const std::optional<Value>& takesOther);

}  // namespace hostwarp::differential
