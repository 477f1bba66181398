// What the compiler says of each kernel in a file.
#pragma once

#include <functional>
#include <string>

#include "compiler/driver/protocol.h"

namespace hostwarp::tool {

struct KernelReport {
  std::string name;  // Demangled. Empty if a whole module cannot be read.
  compiler::Reply verdict;
};

// Takes an executable, library, object file or module, and reports as it goes.
void reportKernels(const std::string& path, const std::function<void(const KernelReport&)>& report);

}  // namespace hostwarp::tool
