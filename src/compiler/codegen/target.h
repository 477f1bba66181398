// The CPU that code is generated for.
#pragma once

#include <memory>
#include <string>

#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/Error.h>

#include "compiler/cpu/processor.h"

namespace llvm {
class Function;
class TargetMachine;
}  // namespace llvm

namespace hostwarp::compiler {

// A 64-bit constant of the module, which Target::compile sets to the bytes of stack that the
// compiled code takes.
constexpr const char* kNativeFrameVariable = "native.frame";

class Target {
 public:
  enum class Effort { Quick, InPieces, Whole };

  // `cpu` is an LLVM name, or empty for this machine.
  static llvm::Expected<Target> create(const std::string& cpu);

  VectorUnit vectorUnit() const { return vectorUnit_; }

  // Optimises widened code and compiles its module, which must hold no other function body.
  llvm::SmallVector<char, 0> compile(llvm::Function& function, Effort effort) const;

 private:
  std::shared_ptr<llvm::TargetMachine> machine_;
  VectorUnit vectorUnit_;
};

}  // namespace hostwarp::compiler
