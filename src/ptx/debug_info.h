// The names that a module's line information refers to. Each is empty if the module lacks it.
#pragma once

#include <string>
#include <unordered_map>

#include "ptx/body.h"

namespace hostwarp::ptx {

std::string pathOfFile(const ParsedModule& module, uint32_t number);

class InlinedNames {
 public:
  // Throws ptx::PtxError.
  explicit InlinedNames(const ParsedModule& module);

  // The name of the function whose inlined code the location is in.
  std::string of(const SourceLocation& location) const;

 private:
  std::string bytes_;
  std::unordered_map<std::string_view, size_t> labels_;
};

}  // namespace hostwarp::ptx
