// The strided arrays that an operator reads and writes.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "abi/library_call.h"

namespace hostwarp::api {

class Operands {
 public:
  // For each array: its address, the size of an element, an abi::MemoryUse, the number of
  // dimensions, their sizes, and their strides in elements. No size is 0, and no stride negative.
  explicit Operands(std::span<const int64_t> packed);

  // Tells the checker. Returns false, with a fault, if the device may not use one of them.
  bool locateIn(abi::LibraryRun& run) const;

 private:
  struct Dimension {
    int64_t size, stride;
  };
  struct Operand {
    uint64_t address;
    abi::MemoryUse use;
    abi::Footprint footprint;
    std::vector<Dimension> outer;  // The dimensions that do not fit in the footprint.
  };

  static std::vector<Dimension> joined(std::vector<Dimension> dimensions);
  static bool locate(abi::LibraryRun& run, const Operand& operand, uint64_t address, size_t depth);

  std::vector<Operand> operands_;
};

}  // namespace hostwarp::api
