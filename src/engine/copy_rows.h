// Works out which bytes a bulk copy moves. See docs/tensor-maps.md for the rules.
#pragma once

#include <vector>

#include "engine/pieces.h"

namespace hostwarp::engine {

// Bytes that are contiguous at both ends of a copy, before swizzling.
struct CopyRow {
  uint64_t address;  // The end that is not the shared operand. Unused if `isOutside`.
  uint32_t offset;   // From the shared operand.
  uint32_t bytes : 31;
  uint32_t isOutside : 1;  // Outside the tensor, so a load fills it. Stores have no such rows.
};

// Permutes the 16-byte units within each line of shared memory, by XOR with the line's number.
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
  uint32_t countedBytes = 0;  // The bytes that are reported to the mbarrier.
  uint64_t origin = 0;        // The start of the tensor or array.

  // These raise the same fault as the GPU for an invalid copy.
  void listLinear(const abi::BulkCopy& copy);
  void listBox(const abi::BulkCopy& copy, const abi::TensorMap& map);
};

}  // namespace hostwarp::engine
