// Kernels are loaded late, and until then gdb would move a breakpoint in one to the next line of
// host code. A host function that has all their lines, and never runs, keeps it in its place.
#pragma once

#include <string>

namespace llvm {
class Module;
}

namespace hostwarp::cc {

// That function, as C source.
std::string placeholderForLinesOf(const llvm::Module& deviceCode);

}  // namespace hostwarp::cc
