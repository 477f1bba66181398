// Asynchronous copies from global to shared memory, which a thread commits and awaits in batches.
#ifndef _CUDA_PIPELINE_PRIMITIVES_H_
#define _CUDA_PIPELINE_PRIMITIVES_H_

#include "cuda_awbarrier_primitives.h"

#ifdef __CUDACC__
namespace __hostwarp {

template <int kSize>
HOSTWARP_DEVICE void copyAsync(void* to, const void* from, unsigned bytesRead) {
  asm volatile(HOSTWARP_FOR_EVERY_DEVICE "cp.async.ca.shared.global [%0], [%1], %2, %3;"
               :
               : "r"(sharedAddress(to)), "l"(__cvta_generic_to_global(from)), "n"(kSize),
                 "r"(bytesRead)
               : "memory");
}

// The instruction takes only a constant. Waiting for more batches than were asked for is safe.
template <int kMost>
HOSTWARP_DEVICE void awaitBatches(size_t pending) {
  if (pending < kMost) return awaitBatches<(kMost > 0 ? kMost - 1 : 0)>(pending);
  asm volatile(HOSTWARP_FOR_EVERY_DEVICE "cp.async.wait_group %0;" ::"n"(kMost) : "memory");
}

}  // namespace __hostwarp

// The last `zeros` of the `size` bytes are not read, but cleared.
HOSTWARP_DEVICE void __pipeline_memcpy_async(void* __restrict__ to, const void* __restrict__ from,
                                             size_t size, size_t zeros = 0) {
  if (zeros <= size) {
    if (size == 4) return __hostwarp::copyAsync<4>(to, from, size - zeros);
    if (size == 8) return __hostwarp::copyAsync<8>(to, from, size - zeros);
    if (size == 16) return __hostwarp::copyAsync<16>(to, from, size - zeros);
  }
  __assert_fail("the size must be 4, 8 or 16, and no less than the number of zeros", __FILE__,
                __LINE__, __func__);
}

HOSTWARP_DEVICE void __pipeline_commit() {
  asm volatile(HOSTWARP_FOR_EVERY_DEVICE "cp.async.commit_group;" ::: "memory");
}

HOSTWARP_DEVICE void __pipeline_wait_prior(size_t pending) { __hostwarp::awaitBatches<8>(pending); }

// The barrier's phase does not end before this thread's copies have.
HOSTWARP_DEVICE void __pipeline_arrive_on(__mbarrier_t* barrier) {
  asm volatile(HOSTWARP_FOR_EVERY_DEVICE "cp.async.mbarrier.arrive.shared.b64 [%0];"
               :
               : "r"(__hostwarp::sharedAddress(barrier))
               : "memory");
}
#endif

#endif
