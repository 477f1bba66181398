// A copy of a launch's arguments, laid out and aligned as the kernel reads them.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "image/description.h"

namespace hostwarp::core {

class Arguments {
 public:
  // From a pointer to each argument.
  Arguments(const image::KernelDescription& kernel, void* const* pointers);
  Arguments(const image::KernelDescription& kernel, std::span<const std::byte> packed);

  Arguments(const Arguments& other);
  Arguments(Arguments&&) = default;
  Arguments& operator=(const Arguments& other) { return *this = Arguments(other); }
  Arguments& operator=(Arguments&&) = default;

  const std::byte* data() const { return storage_.data() + start(); }
  void write(size_t offset, const void* bytes, size_t size);

 private:
  Arguments(size_t size, size_t alignment);
  explicit Arguments(const image::KernelDescription& kernel);

  size_t start() const { return -reinterpret_cast<uintptr_t>(storage_.data()) & (alignment_ - 1); }

  size_t size_, alignment_;
  std::vector<std::byte> storage_;
};

}  // namespace hostwarp::core
