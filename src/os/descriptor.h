// Owned file descriptors, and whole reads and writes on them. A failure leaves its cause in errno.
#pragma once

#include <unistd.h>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace hostwarp::os {

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  explicit operator bool() const { return number_ >= 0; }
  int get() const { return number_; }
  int release() { return std::exchange(number_, -1); }

 private:
  int number_;
};

// Reads to the end of the file. Fails with EFBIG if it has more than `limit` bytes.
std::optional<std::string> readAll(const Descriptor& file, size_t limit);
bool writeAll(const Descriptor& file, std::string_view bytes);

// A nameless file in memory. Throws std::system_error.
Descriptor memoryFile(std::string_view contents);

}  // namespace hostwarp::os
