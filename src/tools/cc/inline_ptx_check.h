// Refuses inline PTX that NVIDIA's assembler would: bad syntax, a word that is not PTX, or an
// instruction that the target lacks. Valid PTX that we do not support fails only when it is
// launched.
#pragma once

#include <string>

#include "abi/architecture.h"

namespace llvm {
class Module;
}

namespace hostwarp::cc {

// The code must be optimised by now, since the assembler never sees what is dead. Throws CcFailure.
void checkInlinePtx(const llvm::Module& code, const abi::Architecture& target,
                    const std::string& source);

}  // namespace hostwarp::cc
