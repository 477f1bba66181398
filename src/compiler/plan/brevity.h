#pragma once

namespace llvm {
class Function;
}

namespace hostwarp::compiler {

// Whether a thread will most likely end soon, whatever its arguments and data. Needs layOutLocals.
bool threadsAreBrief(llvm::Function& kernel);

}  // namespace hostwarp::compiler
