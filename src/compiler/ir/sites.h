// The table that tells the checker what each event of a kernel is, and where in the source.
#pragma once

#include <string>
#include <vector>

#include "abi/check.h"

namespace llvm {
class DebugLoc;
}

namespace hostwarp::compiler {

class Sites {
 public:
  // Returns its number.
  uint32_t add(const abi::Site& site, const llvm::DebugLoc& location, std::string name = {});

  const abi::Site& operator[](uint32_t number) const { return entries_[number].site; }
  uint32_t size() const { return entries_.size(); }

  // The sites in order, and then their texts.
  std::string bytes() const;

 private:
  struct Entry {
    abi::Site site;
    std::string location, name;
  };

  std::vector<Entry> entries_{1};
};

}  // namespace hostwarp::compiler
