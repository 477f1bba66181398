// Random kernels without races, each as text and as a model that the host can run.
#pragma once

#include <array>
#include <set>

#include "code/value.h"

namespace hostwarp::differential {

// A kernel has only some of these, since each sort of kernel is compiled differently.
enum class Feature {
  Guards,             // Shifts, bit searches and divisions that are valid only where they are run.
  Longs,              // 64-bit integers.
  Floats,             // Both widths.
  Tables,             // Arrays of pointers.
  ShortAddresses,     // Such arrays of 32-bit addresses.
  Calls,              // Recursion, function pointers and virtual calls.
  Barriers,           // Trading through shared memory.
  Warps,              // Shuffles and votes.
  OpenOperands,       // Results that C++ leaves open, and the bits of a NaN.
  AbsentLanes,        // Using what a shuffle reads from a lane that has exited or never was.
  ConflictingStores,  // A warp's lanes store different values to one word.
};

struct Options {
  Language language = Language::Ptx;
  std::set<Feature> without;
  u32 statements = 0;     // About so many; with 0 the seed decides.
  bool naps = false;      // Threads give up their turns here and there, which parts their warps.
  std::set<u32> omitted;  // Statements by number. The others stay as they are.
};

// A kernel does nothing in a block that is deeper than this.
constexpr u32 kDeepestBlock = 2;

// The entry is NAME(input, output, argument).
struct RandomKernel {
  std::string name;
  std::string text;  // To follow kFileHead.
  u32 statements;
  std::array<u32, 3> block;
  u32 blocks;
  u32 argument;
  Memory memory;  // At the launch.
  std::function<void(Memory&)> model;
};

RandomKernel makeRandomKernel(u32 seed, const Options& options);

}  // namespace hostwarp::differential
