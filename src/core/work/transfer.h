// Copies and fills of boxes of bytes. A linear one is a box of one row.
#pragma once

#include <cstddef>
#include <memory>

#include "core/memory/allocation.h"
#include "scheduler/queue.h"

namespace hostwarp::core {

class Context;

struct Extent {
  uint64_t rowBytes = 0;
  uint64_t rows = 1;
  uint64_t slices = 1;

  uint64_t bytes() const { return rowBytes * rows * slices; }
  bool isEmpty() const { return rowBytes == 0 || rows == 0 || slices == 0; }
  friend bool operator==(const Extent&, const Extent&) = default;
};

// Where a box lies.
struct BoxLayout {
  Address address = 0;
  uint64_t rowPitch = 0;
  uint64_t slicePitch = 0;

  friend bool operator==(const BoxLayout&, const BoxLayout&) = default;
};

// A box that has been checked against its allocation, which it keeps alive.
struct TransferBox : BoxLayout {
  // Fails if the box does not lie wholly in one allocation, or wholly in ordinary host memory.
  static TransferBox locate(const BoxLayout& layout, const Extent& extent, AccessRights access);
  static TransferBox within(std::shared_ptr<const Allocation> allocation, const BoxLayout& layout,
                            const Extent& extent);

  bool isPageable() const { return allocation == nullptr; }
  bool isOnHost() const { return isPageable() || allocation->isOnHost(); }
  bool isVisibleToHost() const { return isPageable() || allocation->isVisibleToHost(); }
  std::byte* bytes() const;

  std::shared_ptr<const Allocation> allocation;
};

struct Copy {
  // Reads the source now, so that the program may change it.
  void stageSource();
  // Removes and returns the last slices, rows or bytes: about `bytes` bytes, but at most half.
  Copy splitOffTail(uint64_t bytes);

  TransferBox to, from;
  Extent extent;
  std::shared_ptr<const void> staging;
  bool outlastsCall = false;  // A synchronous call returns before this copy has ended.
};

struct Fill {
  TransferBox to;
  Extent extent;
  uint32_t value = 0;
  uint32_t elementBytes = 1;  // 1, 2 or 4.
};

std::unique_ptr<scheduler::Task> taskFor(Copy copy, Context& context);
std::unique_ptr<scheduler::Task> taskFor(Fill fill, Context& context);

}  // namespace hostwarp::core
