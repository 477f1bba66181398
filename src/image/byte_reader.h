// Takes values from the front of untrusted bytes.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#include "image/error.h"

namespace hostwarp::image {

// For bytes of unknown length. No magic number holds a NUL, so comparing it as text cannot run past
// the end of short text.
inline bool startsWith(const char* image, std::string_view magic) {
  return std::string_view(image, strnlen(image, magic.size())) == magic;
}

class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  bool atEnd() const { return rest_.empty(); }
  std::string_view rest() const { return rest_; }

  std::string_view take(uint64_t size) {
    if (size > rest_.size())
      throw ImageError(ImageProblem::InvalidImage, "the image is cut off or damaged");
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
