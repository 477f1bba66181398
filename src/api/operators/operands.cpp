#include "api/operators/operands.h"

#include <algorithm>

namespace hostwarp::api {

Operands::Operands(std::span<const int64_t> packed) {
  constexpr size_t kHead = 4;
  while (!packed.empty()) {
    const size_t rank = packed[3];
    std::vector<Dimension> given(rank);
    for (size_t i = 0; i < rank; ++i) given[i] = {packed[kHead + i], packed[kHead + rank + i]};
    const std::vector<Dimension> all = joined(std::move(given));
    operands_.push_back({.address = static_cast<uint64_t>(packed[0]),
                         .use = static_cast<abi::MemoryUse>(packed[2]),
                         .footprint = {.elementBytes = static_cast<uint64_t>(packed[1]),
                                       .rows = all[0].size,
                                       .columns = all[1].size,
                                       .matrices = all[2].size,
                                       .columnStride = all[1].stride,
                                       .matrixStride = all[2].stride},
                         .outer = {all.begin() + 3, all.end()}});
    packed = packed.subspan(kHead + 2 * rank);
  }
}

// The same elements in as few dimensions as can be, but at least three. The first is contiguous.
std::vector<Operands::Dimension> Operands::joined(std::vector<Dimension> dimensions) {
  std::ranges::sort(dimensions, {}, &Dimension::stride);
  std::vector<Dimension> result{{1, 1}};
  for (const Dimension& next : dimensions) {
    if (next.size == 1) continue;
    Dimension& last = result.back();
    // Also merge dimensions that overlap the last, as broadcasts and sliding windows do.
    if (next.stride % last.stride == 0 && next.stride <= last.size * last.stride) {
      last.size += (next.size - 1) * (next.stride / last.stride);
    } else {
      result.push_back(next);
    }
  }
  result.resize(std::max<size_t>(result.size(), 3), {1, 0});
  return result;
}

bool Operands::locate(abi::LibraryRun& run, const Operand& operand, uint64_t address,
                      size_t depth) {
  if (depth == operand.outer.size())
    return run.locate(reinterpret_cast<const void*>(address), operand.footprint, operand.use);
  const auto [size, stride] = operand.outer[depth];
  for (int64_t i = 0; i < size; ++i) {
    if (!locate(run, operand, address + i * stride * operand.footprint.elementBytes, depth + 1))
      return false;
  }
  return true;
}

bool Operands::locateIn(abi::LibraryRun& run) const {
  return std::ranges::all_of(
      operands_, [&](const Operand& operand) { return locate(run, operand, operand.address, 0); });
}

}  // namespace hostwarp::api
