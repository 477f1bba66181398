// Working memory for a library call or one of its tiles.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace hostwarp::libraries {

namespace detail {
void* allocateScratch(uint64_t count, size_t elementBytes);
struct FreeScratch {
  void operator()(void* memory) const noexcept;
};
}  // namespace detail

// Uninitialised, and aligned to a cache line. Unlike malloc's, large blocks are kept for the next
// call, which then pays for no page faults.
template <class T>
class Scratch {
 public:
  Scratch() = default;
  explicit Scratch(uint64_t count)
      : memory_(static_cast<T*>(detail::allocateScratch(count, sizeof(T)))) {}

  T* data() const { return memory_.get(); }
  T& operator[](int64_t index) const { return data()[index]; }

 private:
  std::unique_ptr<T, detail::FreeScratch> memory_;
};

}  // namespace hostwarp::libraries
