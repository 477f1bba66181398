// nvcc's __nv_atomic functions. Every scope is as wide as the system's.
#pragma once

// The orders have the numbers of __ATOMIC_RELAXED and its kin.
enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

#define HOSTWARP_VALUE typename __hostwarp::Exactly<__Value>::Type
#define HOSTWARP_ORDERED(Result, name, builtin, parameters, ...)                   \
  template <class __Value>                                                         \
  HOSTWARP_DEVICE Result __nv_atomic_##name(HOSTWARP_LIST parameters, int __order, \
                                            int = __NV_THREAD_SCOPE_SYSTEM) {      \
    return (Result)__atomic_##builtin(__VA_ARGS__, __order);                       \
  }
#define HOSTWARP_ORDERED_WITH_VALUE(Result, name, builtin) \
  HOSTWARP_ORDERED(Result, name, builtin, (__Value * __at, HOSTWARP_VALUE __value), __at, __value)
#define HOSTWARP_ORDERED_UPDATE(name)                              \
  HOSTWARP_ORDERED_WITH_VALUE(__Value, fetch_##name, fetch_##name) \
  HOSTWARP_ORDERED_WITH_VALUE(void, name, fetch_##name)

// clang-format off
HOSTWARP_ORDERED(void, load, load, (const __Value* __at, __Value* __into), __at, __into)
HOSTWARP_ORDERED(__Value, load_n, load_n, (const __Value* __at), __at)
HOSTWARP_ORDERED(void, store, store, (__Value* __at, __Value* __from), __at, __from)
HOSTWARP_ORDERED_WITH_VALUE(void, store_n, store_n)
HOSTWARP_ORDERED(void, exchange, exchange, (__Value* __at, __Value* __from, __Value* __into),
                 __at, __from, __into)
HOSTWARP_ORDERED_WITH_VALUE(__Value, exchange_n, exchange_n)
HOSTWARP_ORDERED(bool, compare_exchange, compare_exchange,
                 (__Value* __at, __Value* __expected, __Value* __from, bool, int __success),
                 __at, __expected, __from, false, __success)
HOSTWARP_ORDERED(bool, compare_exchange_n, compare_exchange_n,
                 (__Value* __at, __Value* __expected, HOSTWARP_VALUE __value, bool, int __success),
                 __at, __expected, __value, false, __success)
HOSTWARP_ORDERED_UPDATE(add)
HOSTWARP_ORDERED_UPDATE(sub)
HOSTWARP_ORDERED_UPDATE(and)
HOSTWARP_ORDERED_UPDATE(or)
HOSTWARP_ORDERED_UPDATE(xor)
HOSTWARP_ORDERED_UPDATE(min)
HOSTWARP_ORDERED_UPDATE(max)
// clang-format on

HOSTWARP_DEVICE void __nv_atomic_thread_fence(int __order, int = __NV_THREAD_SCOPE_SYSTEM) {
  if (__order != __NV_ATOMIC_RELAXED) __threadfence_system();
}

#undef HOSTWARP_ORDERED_UPDATE
#undef HOSTWARP_ORDERED_WITH_VALUE
#undef HOSTWARP_ORDERED
#undef HOSTWARP_VALUE
