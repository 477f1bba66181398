// Joins the device code of objects that were compiled with -rdc.
#pragma once

#include <llvm/Support/MemoryBufferRef.h>

#include "tools/cc/tools.h"

namespace hostwarp::cc {

// The relocatable units in objects and static libraries that no earlier device link has claimed.
class RelocatableUnits {
 public:
  void addFile(const std::string& path);
  // Like the linker's -l. Ignores a library that is not a static one in those folders.
  void addLibrary(const std::string& name, const CommandWords& folders);

  bool empty() const { return unclaimed().empty(); }
  // An object that registers them as one module, when the first one's constructor runs.
  void link(const std::string& object, Tools& tools) const;

 private:
  struct Object {
    std::string code;    // Containers, end to end.
    CommandWords hooks;  // The registration functions that it calls.
  };

  void addObject(llvm::MemoryBufferRef bytes);
  std::vector<const Object*> unclaimed() const;

  std::vector<Object> objects_;
  CommandWords definedHooks_;
};

}  // namespace hostwarp::cc
