// A barrier in shared memory at which threads arrive, and for which they wait apart from that.
#ifndef _CUDA_AWBARRIER_PRIMITIVES_H_
#define _CUDA_AWBARRIER_PRIMITIVES_H_

#include <stdint.h>

typedef uint64_t __mbarrier_t;
typedef uint64_t __mbarrier_token_t;

#ifdef __CUDACC__
#include "hostwarp/small_float.h"

// One instruction. The barrier is the operand after the result, if there is one.
#define HOSTWARP_MBARRIER(text, result, ...)                            \
  asm volatile(HOSTWARP_FOR_EVERY_DEVICE text                           \
               : result                                                 \
               : "r"(__hostwarp::sharedAddress(barrier)), ##__VA_ARGS__ \
               : "memory")

namespace __hostwarp {
HOSTWARP_DEVICE unsigned sharedAddress(const void* pointer) {
  return __cvta_generic_to_shared(pointer);
}
}  // namespace __hostwarp

HOSTWARP_BOTH constexpr uint32_t __mbarrier_maximum_count() { return (1u << 14) - 1; }

HOSTWARP_DEVICE void __mbarrier_init(__mbarrier_t* barrier, uint32_t count) {
  HOSTWARP_MBARRIER("mbarrier.init.shared.b64 [%0], %1;", , "r"(count));
}

HOSTWARP_DEVICE void __mbarrier_inval(__mbarrier_t* barrier) {
  HOSTWARP_MBARRIER("mbarrier.inval.shared.b64 [%0];", );
}

HOSTWARP_DEVICE __mbarrier_token_t __mbarrier_arrive(__mbarrier_t* barrier) {
  __mbarrier_token_t token;
  HOSTWARP_MBARRIER("mbarrier.arrive.shared.b64 %0, [%1];", "=l"(token));
  return token;
}

HOSTWARP_DEVICE __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t* barrier) {
  __mbarrier_token_t token;
  HOSTWARP_MBARRIER("mbarrier.arrive_drop.shared.b64 %0, [%1];", "=l"(token));
  return token;
}

#define HOSTWARP_MBARRIER_TEST(instruction, operands, ...)                                   \
  unsigned isOver;                                                                           \
  HOSTWARP_MBARRIER("{ .reg .pred p; mbarrier." instruction ".shared.b64 p, [%1], " operands \
                    "; selp.u32 %0, 1, 0, p; }",                                             \
                    "=r"(isOver), __VA_ARGS__);                                              \
  return isOver

HOSTWARP_DEVICE bool __mbarrier_test_wait(__mbarrier_t* barrier, __mbarrier_token_t token) {
  HOSTWARP_MBARRIER_TEST("test_wait", "%2", "l"(token));
}

HOSTWARP_DEVICE bool __mbarrier_test_wait_parity(__mbarrier_t* barrier, bool parity) {
  HOSTWARP_MBARRIER_TEST("test_wait.parity", "%2", "r"(unsigned(parity)));
}

HOSTWARP_DEVICE bool __mbarrier_try_wait(__mbarrier_t* barrier, __mbarrier_token_t token,
                                         uint32_t nanoseconds) {
  HOSTWARP_MBARRIER_TEST("try_wait", "%2, %3", "l"(token), "r"(nanoseconds));
}

HOSTWARP_DEVICE bool __mbarrier_try_wait_parity(__mbarrier_t* barrier, bool parity,
                                                uint32_t nanoseconds) {
  HOSTWARP_MBARRIER_TEST("try_wait.parity", "%2, %3", "r"(unsigned(parity)), "r"(nanoseconds));
}

#undef HOSTWARP_MBARRIER_TEST
#undef HOSTWARP_MBARRIER
#endif

#endif
