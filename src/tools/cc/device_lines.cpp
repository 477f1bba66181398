#include "tools/cc/device_lines.h"

#include <set>

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Path.h>

namespace hostwarp::cc {

std::string placeholderForLinesOf(const llvm::Module& deviceCode) {
  std::set<std::pair<std::string, unsigned>> lines;
  for (const llvm::Function& function : deviceCode) {
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      const llvm::DILocation* place = instruction.getDebugLoc();
      if (!place || place->getLine() == 0) continue;
      llvm::SmallString<128> path(place->getFilename());
      llvm::sys::path::make_absolute(place->getDirectory(), path);
      lines.emplace(path, place->getLine());
    }
  }
  // The variables let gdb accept a breakpoint's condition on them.
  std::string text =
      "__attribute__((used)) static void __hostwarp_device_lines(void) {\n"
      "struct { unsigned x, y, z; } threadIdx, blockIdx, blockDim, gridDim;\n";
  llvm::raw_string_ostream stream(text);
  for (const auto& [path, line] : lines) {
    stream << "#line " << line << " \"";
    stream.write_escaped(path) << "\"\n__asm__(\"nop\");\n";
  }
  return text + "}\n";
}

}  // namespace hostwarp::cc
