// One cp.async.bulk or cp.reduce.async.bulk, with or without a tensor map, as a thread hands it to
// the engine: the operands of __hw_copy_bulk, and then the arguments of Service::BulkCopy.
#pragma once

#include "abi/copies.h"
#include "abi/tensor_map.h"

namespace hostwarp::abi {

enum class BulkReduction : uint8_t { None, Add, Min, Max, Inc, Dec, And, Or, Xor };

// What the mnemonic says.
struct alignas(8) BulkForm {
  // The shared operand is the target of a load and the source of a store.
  enum Direction : uint8_t { Load, Store, Prefetch };
  enum Layout : uint8_t { Linear, Tile, Im2col, FourRows };

  Direction direction = Load;
  Layout layout = Linear;
  uint8_t rank = 0;
  BulkReduction reduction = BulkReduction::None;
  ElementType type = ElementType::U8;  // Of a linear reduction.
  bool isWithinCluster = false;        // A load from shared memory.
  bool isMulticast = false;
  bool isLate = false;  // Its bytes move only when a wait covers it.

  constexpr Completion completion() const {
    return direction == Store ? Completion::BulkGroup : Completion::Barrier;
  }
};

struct BulkCopy {
  static constexpr uint16_t kWholeUnit = 0xffff;
  // A checked copy has a site for each of these, in this order.
  enum Site : uint32_t { kSource, kTarget, kMap, kMbarrier };

  struct Linear {
    uint32_t bytes;
    // A bit for each byte of a unit that is to be moved.
    uint16_t ofEachUnit, ofFirstUnit, ofLastUnit;
  };
  struct Box {
    int32_t coordinates[TensorMap::kMostDimensions];
    uint16_t pixelOffsets[TensorMap::kMostPixelDimensions];
  };

  BulkForm form;
  uint64_t address;  // Generic: of the tensor map, or of a linear copy's other end.
  uint32_t shared, mbarrier;
  union {
    Linear linear;
    Box box;
  };
  uint32_t blocks;     // A bit for each rank that a multicast goes to.
  uint64_t firstSite;  // 0 without checks. The back end adds it.
};

}  // namespace hostwarp::abi
