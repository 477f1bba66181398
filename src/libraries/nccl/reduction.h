// The arithmetic of the reductions.
#pragma once

#include <span>

#include "libraries/nccl/operation.h"

namespace hostwarp::libraries::nccl {

struct ScaledInput {
  const void* elements;
  uint64_t factor;  // The bits of an element, for a scaled sum.
};

// Combines one operand of each rank, from first to last. As in NCCL, every step is rounded to the
// element's type. `result` may be one of the operands.
void reduce(ncclDataType_t type, Reduction reduction, std::span<const ScaledInput> operands,
            void* result, size_t count);

}  // namespace hostwarp::libraries::nccl
