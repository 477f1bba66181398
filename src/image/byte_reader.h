// Takes values from the front of untrusted bytes.
#pragma once

#include <cstdint>
#include <string_view>

#include "image/error.h"

namespace hostwarp::image {

class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  bool atEnd() const { return rest_.empty(); }

  std::string_view take(uint64_t size) {
    if (size > rest_.size()) throw Error(Problem::InvalidImage, "the image is cut off or damaged");
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  template <class Value>
  Value take() {
    Value value;
    take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
  }

 private:
  std::string_view rest_;
};

}  // namespace hostwarp::image
