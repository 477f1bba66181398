// From clang's NVPTX bitcode to a container. This runs in hostwarp-cc, and does all that need not
// wait for the kernel's launch.
#pragma once

#include <string>

#include <llvm/Support/Error.h>
#include <llvm/Support/MemoryBufferRef.h>

#include "image/unit.h"

namespace llvm {
class Module;
}

namespace hostwarp::compiler {

struct SourceOptions {
  unsigned target = 0;  // Such as 90.
  image::DeviceRange devices;
  image::AssemblerOptions assembler;
  bool relocatable = false;
  bool debug = false;
  bool flushSubnormals = false;
  bool fastMath = false;
};

// Consumes the module, which must not have been optimised. An error is the user's to fix.
llvm::Expected<std::string> precompile(llvm::Module& module, llvm::MemoryBufferRef mathLibrary,
                                       const SourceOptions& options);

}  // namespace hostwarp::compiler
