// Zeroed pages that can be mapped at several addresses. No file holds them, so they need no
// descriptor that the program could close, and `ulimit -f` does not apply.
#pragma once

#include <cstdint>

namespace hostwarp::os {

// Both functions throw std::system_error. The pages live until their last mapping goes too.
class SharedPages {
 public:
  explicit SharedPages(uint64_t size);
  ~SharedPages();
  SharedPages(const SharedPages&) = delete;

  uint64_t size() const { return size_; }

  // Replaces what is there. The new mapping can be read and written.
  void mapAt(void* address) const;

 private:
  const uint64_t size_;
  void* original_;
  int segment_ = -1;
};

}  // namespace hostwarp::os
