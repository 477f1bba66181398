#pragma once

namespace hostwarp::core {

// The process's one T, made on first use. It is never destroyed, because programs call CUDA from
// static destructors, and exit while kernels run.
template <class T>
T& immortal() {
  static T& instance = *new T();
  return instance;
}

}  // namespace hostwarp::core
