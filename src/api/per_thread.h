#pragma once

#include <pthread.h>

#include <utility>

namespace hostwarp::api {

// This thread's T. Unlike a thread_local, the main thread's is never destroyed, so the program's
// static destructors can still use it; and it takes just a pointer of the scarce static TLS.
template <class T>
T& perThread() {
  [[gnu::tls_model("initial-exec")]] static constinit thread_local T* instance = nullptr;
  if (instance) [[likely]]
    return *instance;
  static const pthread_key_t key = [] {
    pthread_key_t created;
    pthread_key_create(&created, [](void*) { delete std::exchange(instance, nullptr); });
    return created;
  }();
  instance = new T();
  pthread_setspecific(key, instance);
  return *instance;
}

}  // namespace hostwarp::api
