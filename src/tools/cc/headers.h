// Which CUDA headers a compilation sees: ours, or a toolkit's.
#pragma once

#include <optional>

#include "tools/cc/options.h"

namespace hostwarp::cc {

// The release of CUDA whose API we declare and link.
constexpr unsigned kCudaMajor = 13;

struct Toolkit {
  std::string include, libraries;
  unsigned version = 0;  // As CUDA_VERSION has it.
};

// Follows --cuda-headers, or else HOSTWARP_CUDA_HEADERS. Empty stands for our own headers.
std::optional<Toolkit> chooseToolkit(const CcOptions& options);

}  // namespace hostwarp::cc
