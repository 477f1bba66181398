// nvcc takes a __shared__ variable of any class, and leaves it unconstructed. CUDA's own barriers
// and pipelines are declared so. Clang refuses such a variable, so it is shown a copy of the file
// in which the name refers to raw shared storage.
#pragma once

#include <map>

#include "tools/cc/tools.h"

namespace hostwarp::cc {

class SourcePatches {
 public:
  explicit SourcePatches(Tools& tools) : tools_(tools) {}

  // Patches the variables that clang's messages refuse. False if there was none to patch.
  bool learnFrom(llvm::StringRef messages);
  Words clangFlags() const;

 private:
  struct File {
    std::string text, copy;
  };

  bool patch(const std::string& path, size_t line, size_t column);

  Tools& tools_;
  std::map<std::string, File> files_;
};

}  // namespace hostwarp::cc
