// atomicAdd and its kin. All are relaxed, and a device's scope is as wide as the system's.
#pragma once

#define HOSTWARP_ATOMIC_IN(scope, name, Value, parameters, ptx, operands) \
  HOSTWARP_DEVICE Value name parameters {                                 \
    Value old;                                                            \
    asm volatile("atom." scope "." ptx                                    \
                 : "=r"(old)                                              \
                 : "l"(address), HOSTWARP_LIST operands                   \
                 : "memory");                                             \
    return old;                                                           \
  }

// Clang cannot express the other scopes, which the checker must know of, so those forms are PTX.
#define HOSTWARP_ATOMIC_SCOPES(name, Value, parameters, ptx, operands, ...)  \
  HOSTWARP_DEVICE Value name parameters { __VA_ARGS__; }                     \
  HOSTWARP_ATOMIC_IN("sys", name##_system, Value, parameters, ptx, operands) \
  HOSTWARP_ATOMIC_IN("cta", name##_block, Value, parameters, ptx, operands)

#define HOSTWARP_ATOMIC_WITH(name, Value, operation, operand, ...)                                \
  HOSTWARP_ATOMIC_SCOPES(name, Value, (Value * address, Value value), operation " %0, [%1], %2;", \
                         ("r"(operand)), __VA_ARGS__)

#define HOSTWARP_ATOMIC(name, operation, Value, type)           \
  HOSTWARP_ATOMIC_WITH(name, Value, #operation "." type, value, \
                       return __atomic_fetch_##operation(address, value, __ATOMIC_RELAXED))

#define HOSTWARP_ATOMIC_SUBTRACT(Value)                         \
  HOSTWARP_ATOMIC_WITH(atomicSub, Value, "add.u32", 0U - value, \
                       return __atomic_fetch_sub(address, value, __ATOMIC_RELAXED))

#define HOSTWARP_ATOMIC_EXCHANGE(Value, bits)                              \
  HOSTWARP_ATOMIC_WITH(atomicExch, Value, "exch.b" bits, value, Value old; \
                       __atomic_exchange(address, &value, &old, __ATOMIC_RELAXED); return old)

#define HOSTWARP_ATOMIC_COMPARE(Value, bits)                                               \
  HOSTWARP_ATOMIC_SCOPES(atomicCAS, Value, (Value * address, Value expected, Value value), \
                         "cas.b" bits " %0, [%1], %2, %3;", ("r"(expected), "r"(value)),   \
                         __atomic_compare_exchange_n(address, &expected, value, false,     \
                                                     __ATOMIC_RELAXED, __ATOMIC_RELAXED);  \
                         return expected)

#define HOSTWARP_ATOMIC_ORDER_AND_BITS(Value, sign, bits) \
  HOSTWARP_ATOMIC(atomicMin, min, Value, sign bits)       \
  HOSTWARP_ATOMIC(atomicMax, max, Value, sign bits)       \
  HOSTWARP_ATOMIC(atomicAnd, and, Value, "b" bits)        \
  HOSTWARP_ATOMIC(atomicOr, or, Value, "b" bits)          \
  HOSTWARP_ATOMIC(atomicXor, xor, Value, "b" bits)

#define HOSTWARP_ATOMIC_INTEGER(Value, sign, bits)  \
  HOSTWARP_ATOMIC(atomicAdd, add, Value, "u" bits)  \
  HOSTWARP_ATOMIC_ORDER_AND_BITS(Value, sign, bits) \
  HOSTWARP_ATOMIC_EXCHANGE(Value, bits)             \
  HOSTWARP_ATOMIC_COMPARE(Value, bits)

#define HOSTWARP_ATOMIC_WRAPPING(name, operation)                                                  \
  HOSTWARP_ATOMIC_WITH(name, unsigned, #operation ".u32", value,                                   \
                       return __scoped_atomic_fetch_u##operation(address, value, __ATOMIC_RELAXED, \
                                                                 __MEMORY_SCOPE_SYSTEM))

// clang-format off
HOSTWARP_ATOMIC_INTEGER(int, "s", "32")
HOSTWARP_ATOMIC_INTEGER(unsigned, "u", "32")
HOSTWARP_ATOMIC_INTEGER(unsigned long long, "u", "64")
HOSTWARP_ATOMIC_ORDER_AND_BITS(long long, "s", "64")
HOSTWARP_ATOMIC_COMPARE(unsigned short, "16")
HOSTWARP_ATOMIC_EXCHANGE(float, "32")
HOSTWARP_ATOMIC_SUBTRACT(int)
HOSTWARP_ATOMIC_SUBTRACT(unsigned)
HOSTWARP_ATOMIC(atomicAdd, add, float, "f32")
HOSTWARP_ATOMIC_WRAPPING(atomicInc, inc)
HOSTWARP_ATOMIC_WRAPPING(atomicDec, dec)
// For older targets, programs bring their own.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
HOSTWARP_ATOMIC(atomicAdd, add, double, "f64")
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
#undef HOSTWARP_ATOMIC_SUBTRACT
#undef HOSTWARP_ATOMIC
#undef HOSTWARP_ATOMIC_WITH
#undef HOSTWARP_ATOMIC_SCOPES
#undef HOSTWARP_ATOMIC_IN
