// Works out which bytes a bulk copy moves. See docs/tensor-maps.md for the rules.
#pragma once

#include <vector>

#include "engine/pieces.h"

namespace hostwarp::engine {

// Bytes that are neighbours at both ends of a copy, but for the swizzle.
struct CopyRow {
  uint64_t address;  // Of the end that is not the shared operand. Unused outside the tensor.
  uint32_t offset;   // From the shared operand.
  uint32_t bytes : 31;
  uint32_t isOutside : 1;  // Then a load fills it. A store has no such rows.
};

// Each line of shared memory has its units in another order, and the orders repeat.
struct Swizzle {
  static constexpr uint32_t kLineBytes = 128;

  uint32_t changedBits = 0;

  explicit operator bool() const { return changedBits != 0; }
  uint32_t operator()(uint32_t shared) const {
    return shared ^ (shared / (kLineBytes / abi::kBulkUnit) & changedBits);
  }
};

struct CopyRows {
  std::vector<CopyRow> list;
  Treatment treatment;
  Swizzle swizzle;
  uint32_t countedBytes = 0;  // What the mbarrier is told.
  uint64_t origin = 0;        // The start of the tensor or array.

  // These raise the fault that the GPU has for a copy that it cannot make.
  void listLinear(const abi::BulkCopy& copy);
  void listBox(const abi::BulkCopy& copy, const abi::TensorMap& map);
};

}  // namespace hostwarp::engine
