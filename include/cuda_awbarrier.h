// The barrier of cuda_awbarrier_primitives.h, as a class.
#ifndef _CUDA_AWBARRIER_H_
#define _CUDA_AWBARRIER_H_

#include "cuda_awbarrier_primitives.h"

#ifdef __CUDACC__
namespace nvcuda {
namespace experimental {

class awbarrier {
 public:
  class arrival_token {
    friend awbarrier;
    __mbarrier_token_t bits_;
  };

  awbarrier() = default;
  awbarrier(const awbarrier&) = delete;
  awbarrier& operator=(const awbarrier&) = delete;

  static __host__ __device__ constexpr uint32_t max() { return __mbarrier_maximum_count(); }

  __device__ arrival_token arrive() { return tokenOf(__mbarrier_arrive(&bits_)); }
  __device__ arrival_token arrive_and_drop() { return tokenOf(__mbarrier_arrive_and_drop(&bits_)); }
  __device__ void arrive_and_wait() { wait(arrive()); }

  __device__ void wait(arrival_token token) {
    while (!__mbarrier_test_wait(&bits_, token.bits_)) {
    }
  }
  __device__ bool try_wait(arrival_token token, uint32_t nanoseconds) {
    return __mbarrier_try_wait(&bits_, token.bits_, nanoseconds);
  }
  __device__ bool try_wait_parity(bool parity, uint32_t nanoseconds) {
    return __mbarrier_try_wait_parity(&bits_, parity, nanoseconds);
  }

 private:
  friend class pipeline;
  friend __device__ void init(awbarrier*, uint32_t);
  friend __device__ void inval(awbarrier*);

  static __device__ arrival_token tokenOf(__mbarrier_token_t bits) {
    arrival_token token;
    token.bits_ = bits;
    return token;
  }

  __mbarrier_t bits_;
};

__device__ inline void init(awbarrier* barrier, uint32_t count) {
  __mbarrier_init(&barrier->bits_, count);
}
__device__ inline void inval(awbarrier* barrier) { __mbarrier_inval(&barrier->bits_); }

}  // namespace experimental
}  // namespace nvcuda
#endif

#endif
