// A pass that makes the host half of a .cu file behave as nvcc's.
#pragma once

namespace llvm {
class PassBuilder;
}

namespace hostwarp::language {

void addHostPass(llvm::PassBuilder& builder);

}  // namespace hostwarp::language
