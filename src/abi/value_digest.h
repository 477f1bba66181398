// A write that is wider than a word tells the checker a digest of its 64-bit words, not its value:
// from 0, the digest times this factor, plus the next word.
#pragma once

#include <cstdint>

namespace hostwarp::abi {

constexpr uint64_t kDigestFactor = 0x9e3779b97f4a7c15;

}  // namespace hostwarp::abi
