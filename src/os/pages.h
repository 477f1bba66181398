// Pages that can be mapped at several addresses. They last until this object and all mappings are
// gone.
#pragma once

#include <cstdint>

namespace hostwarp::os {

class Pages {
 public:
  virtual ~Pages() = default;
  Pages(const Pages&) = delete;

  uint64_t size() const { return size_; }
  // Replaces what is there. The new mapping can be read and written. Throws std::system_error.
  virtual void mapAt(void* address) const = 0;

 protected:
  explicit Pages(uint64_t size) : size_(size) {}

 private:
  const uint64_t size_;
};

}  // namespace hostwarp::os
