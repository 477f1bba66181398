// The copies of cuda_pipeline_primitives.h, and a class that counts their batches.
#ifndef _CUDA_PIPELINE_H_
#define _CUDA_PIPELINE_H_

#include "cuda_awbarrier.h"
#include "cuda_pipeline_primitives.h"

#ifdef __CUDACC__
#include <type_traits>

namespace nvcuda {
namespace experimental {

class pipeline {
 public:
  __device__ pipeline() {}
  pipeline(const pipeline&) = delete;
  pipeline& operator=(const pipeline&) = delete;

  // Gives the batch's number.
  __device__ size_t commit() {
    __pipeline_commit();
    return batches_++;
  }
  __device__ void commit_and_wait() { wait(commit()); }
  __device__ void wait(size_t batch) {
    __pipeline_wait_prior(batch < batches_ ? batches_ - 1 - batch : 0);
  }
  template <unsigned kPending>
  __device__ void wait_prior() {
    __pipeline_wait_prior(kPending);
  }
  __device__ void arrive_on(awbarrier& barrier) { __pipeline_arrive_on(&barrier.bits_); }

 private:
  size_t batches_ = 0;
};

// Only whole aligned words go asynchronously.
template <class Value>
__device__ void memcpy_async(Value& to, const Value& from, pipeline&) {
  static_assert(std::is_trivially_copyable<Value>::value, "the value must be trivially copyable");
  constexpr size_t word = alignof(Value) < 16 ? alignof(Value) : 16;
  if (word >= 4 && __isShared(&to) && __isGlobal(&from)) {
    for (size_t at = 0; at < sizeof from; at += word)
      __pipeline_memcpy_async((char*)&to + at, (const char*)&from + at, word);
  } else {
    __builtin_memcpy(&to, &from, sizeof from);
  }
}

// Copies `kRead` values and clears the rest. Both arrays are aligned to the destination's size.
template <class Value, size_t kWritten, size_t kRead>
__device__ void memcpy_async(Value (*to)[kWritten], const Value (*from)[kRead], pipeline&) {
  constexpr size_t size = sizeof *to;
  static_assert(size == 4 || size == 8 || size == 16, "the destination must be 4, 8 or 16 bytes");
  static_assert(kRead <= kWritten, "the source must fit in the destination");
  if (__isShared(to) && __isGlobal(from))
    return __pipeline_memcpy_async(to, from, size, size - sizeof *from);
  __builtin_memcpy(to, from, sizeof *from);
  __builtin_memset(*to + kRead, 0, size - sizeof *from);
}

}  // namespace experimental
}  // namespace nvcuda
#endif

#endif
