// AddressSanitizer, if the program has it, must know the bounds of the stack in use.
#pragma once

#include <cstddef>

extern "C" [[gnu::weak]] void __sanitizer_start_switch_fiber(void** state, const void* bottom,
                                                             size_t size);
extern "C" [[gnu::weak]] void __sanitizer_finish_switch_fiber(void* state, const void** oldBottom,
                                                              size_t* oldSize);

namespace hostwarp::os {

// `state` is null if the stack that is left will not be used again.
inline void startStackSwitch(void** state, const void* bottom, size_t size) {
  if (__sanitizer_start_switch_fiber) __sanitizer_start_switch_fiber(state, bottom, size);
}

inline void finishStackSwitch(void* state, const void** oldBottom, size_t* oldSize) {
  if (__sanitizer_finish_switch_fiber) __sanitizer_finish_switch_fiber(state, oldBottom, oldSize);
}

}  // namespace hostwarp::os
