// Which builds of a kernel are used: the values of HOSTWARP_TIER.
#pragma once

namespace hostwarp::cache {

enum class Tiering {
  Measured,
  Quick,
  Optimized,
  Mixed,  // All builds at once, taking turns block by block.
};

}  // namespace hostwarp::cache
