// Names the places in this process's code, from its symbols and debugging information.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace hostwarp::os {

struct SourceFrame {
  std::string function;  // Demangled. Empty in a stripped file.
  std::string file;      // Empty without debugging information.
  int line = 0;
  std::string object;    // The path of the executable or library.
  uintptr_t offset = 0;  // In the object, as addr2line takes it.
};

// A frame for each function that the instruction is inlined in, innermost first. Empty if it is in
// no loaded file.
std::vector<SourceFrame> framesAt(uintptr_t instruction);

}  // namespace hostwarp::os
