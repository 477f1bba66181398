#include "core/device_identity.h"

#include <fmt/core.h>

#include <cstdio>

namespace hostwarp::core {

CUuuid uuidOf(int device) {
  CUuuid uuid{"Hostwarp device"};
  uuid.bytes[sizeof uuid.bytes - 1] = static_cast<char>(device);
  return uuid;
}

std::string uuidTextOf(int device) {
  const CUuuid uuid = uuidOf(device);
  std::string text = "GPU";
  for (size_t i = 0; i < sizeof uuid.bytes; ++i) {
    const bool startsGroup = i == 0 || i == 4 || i == 6 || i == 8 || i == 10;
    text +=
        fmt::format("{}{:02x}", startsGroup ? "-" : "", static_cast<unsigned char>(uuid.bytes[i]));
  }
  return text;
}

PciAddress pciAddressOf(int device) { return {.bus = static_cast<unsigned>(device) + 1}; }

std::optional<PciAddress> parsePciAddress(const char* text) {
  unsigned parts[3] = {};
  // NOLINTNEXTLINE(*-string-to-number-*)
  switch (std::sscanf(text, "%x:%x:%x", &parts[0], &parts[1], &parts[2])) {
    case 3:
      return PciAddress{parts[0], parts[1], parts[2]};
    case 2:
      return PciAddress{0, parts[0], parts[1]};
    default:
      return std::nullopt;
  }
}

}  // namespace hostwarp::core
