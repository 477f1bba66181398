// Which of the forms of one unit a GPU runs.
#pragma once

#include <optional>
#include <span>

#include "abi/architecture.h"

namespace hostwarp::image {

struct GpuCode {
  bool isMachineCode = false;  // Or else PTX.
  abi::Architecture target;

  constexpr bool runsOn(abi::Capability device) const {
    return isMachineCode ? target.machineCodeRunsOn(device) : target.ptxRunsOn(device);
  }

  // As nvcc's -code spells it.
  std::string name() const { return (isMachineCode ? "sm_" : "compute_") + target.text(); }

  // Of two codes that a GPU can run, the driver takes the greater.
  friend constexpr auto operator<=>(const GpuCode&, const GpuCode&) = default;
};

// The position of the one that the driver would take, if it would take any.
inline std::optional<size_t> chooseCode(std::span<const GpuCode> codes, abi::Capability device) {
  std::optional<size_t> best;
  for (size_t index = 0; index < codes.size(); ++index)
    if (codes[index].runsOn(device) && (!best || codes[index] > codes[*best])) best = index;
  return best;
}

}  // namespace hostwarp::image
