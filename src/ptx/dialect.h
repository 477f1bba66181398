// What a module's .version and .target allow, and what they change. Throws ptx::PtxError.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "abi/architecture.h"

namespace hostwarp::ptx {

// The instruction table has all the words of this target, but not those of later ones.
constexpr abi::Capability kNewestKnownTarget = 90;

// The least target and PTX version that have a feature.
struct Since {
  abi::Capability target = 0;
  uint32_t version = 0;

  void include(const Since& other) {
    target = std::max(target, other.target);
    version = std::max(version, other.version);
  }
};

constexpr Since kClusters{90, 78};

// By default it allows everything.
struct Dialect {
  static constexpr uint32_t kAnyVersion = UINT32_MAX;

  abi::Architecture target{UINT32_MAX, abi::Architecture::Reach::Exact};
  uint32_t version = kAnyVersion;  // 87 for ".version 8.7".

  // Fails, as NVIDIA's assembler does, if the feature came later.
  void require(const Since& since, std::string_view feature, uint32_t line) const;
  // Fails if the target itself came later than the version.
  void requireKnownTarget(uint32_t line) const;
};

}  // namespace hostwarp::ptx
