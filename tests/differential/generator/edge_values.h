// Operands at which operations change their ways. The input holds a table of them for each type.
#pragma once

#include "generator/body.h"

namespace hostwarp::differential {

constexpr u32 kEdgeValues = 32;  // Of each type.

Value edgeConstant(Type type, u32 number);
void appendEdgeValues(std::vector<u32>& input);

// No compiler can know this value, nor that it equals one of another `copy`, of which there are 3.
Value loadEdgeValue(Body& body, Type type, const Value& number, u32 copy = 0);

}  // namespace hostwarp::differential
