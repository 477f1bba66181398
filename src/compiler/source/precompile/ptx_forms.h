// The PTX that an NVVM intrinsic or a simple math function stands for.
#pragma once

#include <optional>
#include <string>

namespace llvm {
class Function;
}

namespace hostwarp::compiler {

// In LLVM's syntax for inline assembly: $0 onwards are the results, then the arguments.
std::optional<std::string> ptxFormOf(const llvm::Function& callee, bool flushSubnormals);

}  // namespace hostwarp::compiler
