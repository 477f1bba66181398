// The loads and stores with cache hints that clang lacks.
#pragma once

namespace __hostwarp {
template <class Value>
struct Exactly {
  using Type = Value;
};
}  // namespace __hostwarp

#define HOSTWARP_HINTED_LOAD(name)                \
  template <class Value>                          \
  HOSTWARP_DEVICE Value name(const Value* from) { \
    return *from;                                 \
  }
#define HOSTWARP_HINTED_STORE(name)                                                       \
  template <class Value>                                                                  \
  HOSTWARP_DEVICE void name(Value* to, typename __hostwarp::Exactly<Value>::Type value) { \
    *to = value;                                                                          \
  }
HOSTWARP_HINTED_LOAD(__ldca)
HOSTWARP_HINTED_LOAD(__ldlu)
HOSTWARP_HINTED_STORE(__stcg)
HOSTWARP_HINTED_STORE(__stcs)
HOSTWARP_HINTED_STORE(__stwb)
#undef HOSTWARP_HINTED_STORE
#undef HOSTWARP_HINTED_LOAD

// Clang has these for `long long`, but not for every `long`.
#define HOSTWARP_LONG_LOAD(name, Long) \
  HOSTWARP_DEVICE Long name(const Long* from) { return name((const Long long*)from); }
HOSTWARP_LONG_LOAD(__ldcg, unsigned long)
HOSTWARP_LONG_LOAD(__ldcs, unsigned long)
HOSTWARP_LONG_LOAD(__ldcv, unsigned long)
#undef HOSTWARP_LONG_LOAD
HOSTWARP_DEVICE void __stwt(long* to, long value) { __stwt((long long*)to, value); }
HOSTWARP_DEVICE void __stwt(unsigned long* to, unsigned long value) {
  __stwt((unsigned long long*)to, value);
}
