// Holds widened code to the rule that every lane of every value is defined.
#pragma once

#include <llvm/Support/Error.h>

namespace llvm {
class Function;
}

namespace hostwarp::compiler {

// Names the first instruction that takes undef or poison, or may give poison without a freeze.
llvm::Error verifyDefined(const llvm::Function& wide);

}  // namespace hostwarp::compiler
