// Thread positions, the C library, address spaces and warp functions, for device code.
#pragma once

#define HOSTWARP_DEVICE static __device__ __forceinline__
#define HOSTWARP_BOTH static __host__ __device__ __forceinline__
#define HOSTWARP_LIST(...) __VA_ARGS__

// hostwarp-cc turns each use into a read of the special registers.
extern const __device__ __attribute__((weak)) uint3 threadIdx, blockIdx;
extern const __device__ __attribute__((weak)) dim3 blockDim, gridDim;
extern const __device__ int warpSize;  // As with nvcc, a program may define it.

extern "C" {
// What clang calls for <<<...>>>.
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block = 1, size_t shared = 0,
                                     void* stream = nullptr);

__device__ int printf(const char* format, ...);
__device__ int vprintf(const char* format, const char* arguments);
__device__ __attribute__((malloc, nothrow)) void* malloc(size_t size);
__device__ __attribute__((nothrow)) void free(void* pointer);
__device__ void __assertfail(const char* message, const char* file, unsigned line,
                             const char* function, size_t characterSize);
HOSTWARP_DEVICE void __assert_fail(const char* message, const char* file, unsigned line,
                                   const char* function) {
  __assertfail(message, file, line, function, sizeof(char));
}
}

// These were declared in std before their device overloads existed.
namespace std {
using ::clock;
using ::free;
using ::malloc;
using ::memcpy;
using ::memset;
using ::printf;
}  // namespace std

// The spaces are numbered as in LLVM's NVPTX target.
#define HOSTWARP_SPACE(Name, name, number, test)                                \
  HOSTWARP_DEVICE unsigned __is##Name(const void* pointer) { return test; }     \
  HOSTWARP_DEVICE size_t __cvta_generic_to_##name(const void* pointer) {        \
    return (size_t)(const void __attribute__((address_space(number)))*)pointer; \
  }                                                                             \
  HOSTWARP_DEVICE void* __cvta_##name##_to_generic(size_t address) {            \
    return (void*)(void __attribute__((address_space(number)))*)address;        \
  }
HOSTWARP_SPACE(Global, global, 1,
               __nvvm_isspacep_global(pointer) && !__nvvm_isspacep_const(pointer))
HOSTWARP_SPACE(Shared, shared, 3, __nvvm_isspacep_shared(pointer))
#undef HOSTWARP_SPACE

// Kernel IR has no such spaces, so PTX says what their addresses are.
#define HOSTWARP_SHORT_SPACE(Name, name, space)                                   \
  HOSTWARP_DEVICE unsigned __is##Name(const void* pointer) {                      \
    return __nvvm_isspacep_##space(pointer);                                      \
  }                                                                               \
  HOSTWARP_DEVICE size_t __cvta_generic_to_##name(const void* pointer) {          \
    size_t address;                                                               \
    asm("cvta.to." #space ".u64 %0, %1;" : "=l"(address) : "l"((size_t)pointer)); \
    return address;                                                               \
  }                                                                               \
  HOSTWARP_DEVICE void* __cvta_##name##_to_generic(size_t address) {              \
    asm("cvta." #space ".u64 %0, %1;" : "=l"(address) : "l"(address));            \
    return (void*)address;                                                        \
  }
HOSTWARP_SHORT_SPACE(Constant, constant, const)
HOSTWARP_SHORT_SPACE(Local, local, local)
#undef HOSTWARP_SHORT_SPACE

HOSTWARP_DEVICE void __nanosleep(unsigned nanoseconds) {
  asm volatile("nanosleep.u32 %0;" ::"r"(nanoseconds));
}

#define HOSTWARP_MATCH(Value, Bits, width)                                                    \
  HOSTWARP_DEVICE unsigned __match_any_sync(unsigned members, Value value) {                  \
    return __nvvm_match_any_sync_i##width(members, __builtin_bit_cast(Bits, value));          \
  }                                                                                           \
  HOSTWARP_DEVICE unsigned __match_all_sync(unsigned members, Value value, int* same) {       \
    return __nvvm_match_all_sync_i##width##p(members, __builtin_bit_cast(Bits, value), same); \
  }
HOSTWARP_MATCH(int, int, 32)
HOSTWARP_MATCH(unsigned, int, 32)
HOSTWARP_MATCH(float, int, 32)
HOSTWARP_MATCH(long, long, 64)
HOSTWARP_MATCH(unsigned long, long, 64)
HOSTWARP_MATCH(long long, long, 64)
HOSTWARP_MATCH(unsigned long long, long, 64)
HOSTWARP_MATCH(double, long, 64)
#undef HOSTWARP_MATCH

// Clang has only the unsigned form.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
HOSTWARP_DEVICE int __reduce_add_sync(unsigned members, int value) {
  return __nvvm_redux_sync_add(value, members);
}
#endif
