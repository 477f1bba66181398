// Busy waiting.
#pragma once

#include <xmmintrin.h>

namespace hostwarp::cpu {

// For each turn of a loop that waits for another core.
inline void relax() { _mm_pause(); }

}  // namespace hostwarp::cpu
