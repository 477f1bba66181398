// Random expressions. Threads that share `scope` get the same value.
#pragma once

#include "generator/body.h"

namespace hostwarp::differential {

Value constant(Body& body, Type type = Type::Word);
Value position(Body& body, Scope scope);  // Such as the lane's number, or the block's.
Value expression(Body& body, const Place& place, Scope scope, u32 depth = 3,
                 Type type = Type::Word);
Value condition(Body& body, const Place& place, Scope scope);
// A number below `limit`.
Value indexBelow(Body& body, const Place& place, Scope scope, u32 limit, u32 depth = 1);
// A word that all the bits of a word, a long or a predicate go into.
Value asWord(Body& body, const Value& value);

Scope scopeWithin(Body& body, Scope outer);

}  // namespace hostwarp::differential
