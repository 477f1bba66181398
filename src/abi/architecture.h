// What device code is built for, and which GPUs take it.
#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace hostwarp::abi {

// A compute capability as a number, such as 86 for 8.6.
using Capability = uint32_t;

inline std::string dotted(Capability capability) {
  return std::to_string(capability / 10) + "." + std::to_string(capability % 10);
}

struct Architecture {
  // In order of how closely the code suits a GPU that takes it.
  enum class Reach : uint8_t {
    Portable,  // sm_120
    Family,    // sm_120f
    Exact,     // sm_120a
  };

  Capability capability = 0;
  Reach reach = Reach::Portable;

  // From what follows "sm_" or "compute_".
  static std::optional<Architecture> parse(std::string_view text) {
    Capability capability = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), capability);
    const std::string_view suffix(end, text.end());
    if (error != std::errc()) return std::nullopt;
    if (suffix == "a") return Architecture{capability, Reach::Exact};
    if (suffix == "f") return Architecture{capability, Reach::Family};
    return suffix.empty() ? std::optional(Architecture{capability}) : std::nullopt;
  }

  // The reverse of parse.
  std::string text() const {
    return std::to_string(capability) + (reach == Reach::Exact    ? "a"
                                         : reach == Reach::Family ? "f"
                                                                  : "");
  }

  constexpr bool machineCodeRunsOn(Capability device) const {
    if (reach == Reach::Exact) return device == capability;
    return device >= capability && device / 10 == capability / 10;
  }

  constexpr bool ptxRunsOn(Capability device) const {
    return reach == Reach::Portable ? device >= capability : machineCodeRunsOn(device);
  }

  friend constexpr auto operator<=>(const Architecture&, const Architecture&) = default;
};

}  // namespace hostwarp::abi
