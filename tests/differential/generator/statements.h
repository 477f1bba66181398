// Random statements. The table in statements.cpp says how often each is written, and where.
#pragma once

#include "generator/expressions.h"

namespace hostwarp::differential {

using Statement = void (*)(Body&, const Place&);

// Numbers the statement, and leaves it out if the options say so.
void write(Body& body, const Place& place, Statement statement);
// From one to `most` random statements, or fewer when the body's budget is spent.
void writeSome(Body& body, const Place& place, u32 most);

// Makes a value count towards the results.
void absorb(Body& body, const Value& value);
// The thread's own word in output number `output`.
Pointer outputOf(Body& body, u32 output);
Pointer anyOutput(Body& body);

// data.cpp
void assignVariable(Body& body, const Place& place);
void storeOutput(Body& body, const Place& place);
void loadInput(Body& body, const Place& place);
void loadRecord(Body& body, const Place& place);
void swapWithLocal(Body& body, const Place& place);
void addToCounter(Body& body, const Place& place);
void computeFloats(Body& body, const Place& place);
void computeOpenResult(Body& body, const Place& place);

// control.cpp
Place inside(const Place& outer, Scope scope);  // The place in a branch of that scope.
void branch(Body& body, const Place& place);
void countedLoop(Body& body, const Place& place);
void boundedLoop(Body& body, const Place& place);
void breakOut(Body& body, const Place& place);
void returnEarly(Body& body, const Place& place);

// guards.cpp
void computeUnderGuard(Body& body, const Place& place);

// tables.cpp
Pointer anyOwnWord(Body& body, const Place& place);  // Generic, and in any space.
void readThroughTable(Body& body, const Place& place);
void writeThroughTable(Body& body, const Place& place);

// calls.cpp
void declareFunctions(Program& program, u32 seed);
void defineFunctions(Program& program);
void callFromKernel(Body& body, const Place& place);

// cooperation.cpp
void tradeThroughShared(Body& body, const Place& place);
void nap(Body& body, const Place& place);
void countThreads(Body& body, const Place& place);
void cooperateInWarp(Body& body, const Place& place);
void storeFromWarp(Body& body, const Place& place);

}  // namespace hostwarp::differential
