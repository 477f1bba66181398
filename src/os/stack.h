// The program's threads and fibres may have tiny stacks, yet they parse modules and run kernels.
#pragma once

#include <cstddef>

namespace hostwarp::os {

// The free stack that our own code may assume.
constexpr size_t kStackRoom = size_t{6} << 20;
// The size of the stacks that we make. The program's thread-local variables take a part of them.
constexpr size_t kOwnStackBytes = size_t{32} << 20;

constexpr size_t kGuardBytes = size_t{1} << 20;

// The lowest kGuardBytes are inaccessible. Throws std::system_error if there is no memory.
char* mapStack(size_t bytes);

// Calls `body` with at least kStackRoom + `extraBytes` of stack: the caller's if it has that much
// left, and otherwise one that this thread keeps for the purpose. Throws std::system_error if there
// is none. The body must not throw.
void withStackRoom(void (*body)(void*), void* argument, size_t extraBytes);

template <class Body>
void withStackRoom(Body body, size_t extraBytes = 0) {
  withStackRoom([](void* erased) { (*static_cast<Body*>(erased))(); }, &body, extraBytes);
}

}  // namespace hostwarp::os
