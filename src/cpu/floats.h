// The floating-point mode. The program's threads may round otherwise than to nearest, flush
// subnormals, or trap.
#pragma once

#include <xmmintrin.h>

namespace hostwarp::cpu {

// While one lives, this thread has the default mode.
class DefaultFloats {
 public:
  DefaultFloats() { _mm_setcsr(kDefaultMxcsr); }
  ~DefaultFloats() { _mm_setcsr(callersMxcsr_); }
  DefaultFloats(const DefaultFloats&) = delete;

 private:
  static constexpr unsigned kDefaultMxcsr = 0x1f80;
  const unsigned callersMxcsr_ = _mm_getcsr();
};

}  // namespace hostwarp::cpu
