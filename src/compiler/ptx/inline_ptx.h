// Inline PTX, lowered into a function that another front end is building.
#pragma once

#include <memory>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include "abi/device_profile.h"

namespace llvm {
class Function;
class IRBuilderBase;
class Type;
class Value;
}  // namespace llvm

namespace hostwarp::compiler {

// Use one for all the statements of a function, in their order: they share the carry flag, and the
// registers and scopes that one statement leaves open for the next. Call linkDeviceLibrary when
// the module is complete.
class InlinePtx {
 public:
  // Statements may use all that the device has.
  explicit InlinePtx(llvm::Function& function,
                     const abi::DeviceProfile& device = abi::kDefaultProfile, bool mayFuse = true);
  ~InlinePtx();

  // Lowers `text` before the instruction at the builder's position, and returns the outputs. It may
  // split the block; the builder stays before that instruction, and lends its debug location.
  //
  // The text is in LLVM's syntax: $0, $1 ... are the outputs and then the inputs, and $$ is a
  // dollar. Operands are integers (i1 is a predicate), floats, small vectors or pointers; only
  // their size matters. A constant integer input can stand where PTX wants a literal. `tiedInputs`
  // is empty, or has for each output its value on entry ("+r"), or null. Other names are looked up
  // among the module's globals.
  llvm::Expected<llvm::SmallVector<llvm::Value*>> lower(
      llvm::IRBuilderBase& builder, llvm::StringRef text, llvm::ArrayRef<llvm::Type*> outputs,
      llvm::ArrayRef<llvm::Value*> inputs, llvm::ArrayRef<llvm::Value*> tiedInputs = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hostwarp::compiler
