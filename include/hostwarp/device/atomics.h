// atomicAdd and its kin. All are relaxed, and every scope is as wide as the system.
#pragma once

#define HOSTWARP_ATOMIC_SCOPES(name, Value, parameters, ...)     \
  HOSTWARP_DEVICE Value name parameters { __VA_ARGS__; }         \
  HOSTWARP_DEVICE Value name##_block parameters { __VA_ARGS__; } \
  HOSTWARP_DEVICE Value name##_system parameters { __VA_ARGS__; }

#define HOSTWARP_ATOMIC(name, builtin, Value)                         \
  HOSTWARP_ATOMIC_SCOPES(name, Value, (Value * address, Value value), \
                         return builtin(address, value, __ATOMIC_RELAXED))

#define HOSTWARP_ATOMIC_EXCHANGE(Value)                                                \
  HOSTWARP_ATOMIC_SCOPES(atomicExch, Value, (Value * address, Value value), Value old; \
                         __atomic_exchange(address, &value, &old, __ATOMIC_RELAXED); return old)

#define HOSTWARP_ATOMIC_COMPARE(Value)                                                     \
  HOSTWARP_ATOMIC_SCOPES(atomicCAS, Value, (Value * address, Value expected, Value value), \
                         __atomic_compare_exchange_n(address, &expected, value, false,     \
                                                     __ATOMIC_RELAXED, __ATOMIC_RELAXED);  \
                         return expected)

#define HOSTWARP_ATOMIC_ORDER_AND_BITS(Value)           \
  HOSTWARP_ATOMIC(atomicMin, __atomic_fetch_min, Value) \
  HOSTWARP_ATOMIC(atomicMax, __atomic_fetch_max, Value) \
  HOSTWARP_ATOMIC(atomicAnd, __atomic_fetch_and, Value) \
  HOSTWARP_ATOMIC(atomicOr, __atomic_fetch_or, Value)   \
  HOSTWARP_ATOMIC(atomicXor, __atomic_fetch_xor, Value)

#define HOSTWARP_ATOMIC_INTEGER(Value)                  \
  HOSTWARP_ATOMIC(atomicAdd, __atomic_fetch_add, Value) \
  HOSTWARP_ATOMIC_ORDER_AND_BITS(Value)                 \
  HOSTWARP_ATOMIC_EXCHANGE(Value)                       \
  HOSTWARP_ATOMIC_COMPARE(Value)

#define HOSTWARP_ATOMIC_WRAPPING(name, operation)                             \
  HOSTWARP_ATOMIC_SCOPES(name, unsigned, (unsigned* address, unsigned limit), \
                         return __scoped_atomic_fetch_##operation(            \
                             address, limit, __ATOMIC_RELAXED, __MEMORY_SCOPE_SYSTEM))

// clang-format off
HOSTWARP_ATOMIC_INTEGER(int)
HOSTWARP_ATOMIC_INTEGER(unsigned)
HOSTWARP_ATOMIC_INTEGER(unsigned long long)
HOSTWARP_ATOMIC_ORDER_AND_BITS(long long)
HOSTWARP_ATOMIC_COMPARE(unsigned short)
HOSTWARP_ATOMIC_EXCHANGE(float)
HOSTWARP_ATOMIC(atomicSub, __atomic_fetch_sub, int)
HOSTWARP_ATOMIC(atomicSub, __atomic_fetch_sub, unsigned)
HOSTWARP_ATOMIC(atomicAdd, __atomic_fetch_add, float)
HOSTWARP_ATOMIC_WRAPPING(atomicInc, uinc)
HOSTWARP_ATOMIC_WRAPPING(atomicDec, udec)
// For older targets, programs bring their own.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
HOSTWARP_ATOMIC(atomicAdd, __atomic_fetch_add, double)
#endif
// clang-format on

// Any type of 16 bytes can be exchanged whole.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
#define HOSTWARP_ATOMIC_WIDE(scope)                                                     \
  template <class Value, class = typename std::enable_if<sizeof(Value) == 16>::type>    \
  HOSTWARP_DEVICE Value atomicExch##scope(Value* address, Value value) {                \
    ulonglong2 words = __builtin_bit_cast(ulonglong2, value);                           \
    asm volatile(                                                                       \
        "{ .reg .b128 v; mov.b128 v, {%0, %1}; atom.exch.b128 v, [%2], v;"              \
        "  mov.b128 {%0, %1}, v; }"                                                     \
        : "+l"(words.x), "+l"(words.y)                                                  \
        : "l"(address)                                                                  \
        : "memory");                                                                    \
    return __builtin_bit_cast(Value, words);                                            \
  }                                                                                     \
  template <class Value, class = typename std::enable_if<sizeof(Value) == 16>::type>    \
  HOSTWARP_DEVICE Value atomicCAS##scope(Value* address, Value expected, Value value) { \
    ulonglong2 old = __builtin_bit_cast(ulonglong2, expected);                          \
    const ulonglong2 words = __builtin_bit_cast(ulonglong2, value);                     \
    asm volatile(                                                                       \
        "{ .reg .b128 e, v; mov.b128 e, {%0, %1}; mov.b128 v, {%3, %4};"                \
        "  atom.cas.b128 e, [%2], e, v; mov.b128 {%0, %1}, e; }"                        \
        : "+l"(old.x), "+l"(old.y)                                                      \
        : "l"(address), "l"(words.x), "l"(words.y)                                      \
        : "memory");                                                                    \
    return __builtin_bit_cast(Value, old);                                              \
  }
// clang-format off
HOSTWARP_ATOMIC_WIDE()
HOSTWARP_ATOMIC_WIDE(_block)
HOSTWARP_ATOMIC_WIDE(_system)
// clang-format on
#undef HOSTWARP_ATOMIC_WIDE
#endif

#undef HOSTWARP_ATOMIC_WRAPPING
#undef HOSTWARP_ATOMIC_INTEGER
#undef HOSTWARP_ATOMIC_ORDER_AND_BITS
#undef HOSTWARP_ATOMIC_COMPARE
#undef HOSTWARP_ATOMIC_EXCHANGE
#undef HOSTWARP_ATOMIC
#undef HOSTWARP_ATOMIC_SCOPES
