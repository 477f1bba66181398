// How CUDA and NVML name a device. `device` counts all installed devices, visible or not.
#pragma once

#include <cuda.h>

#include <optional>
#include <string>

namespace hostwarp::core {

constexpr const char* kDeviceName = "Hostwarp emulated GPU";

CUuuid uuidOf(int device);
// "GPU-486f7374-..."
std::string uuidTextOf(int device);

struct PciAddress {
  unsigned domain = 0, bus = 0, slot = 0;

  friend bool operator==(PciAddress, PciAddress) = default;
};

PciAddress pciAddressOf(int device);
// From [DOMAIN:]BUS:SLOT[.FUNCTION].
std::optional<PciAddress> parsePciAddress(const char* text);

}  // namespace hostwarp::core
