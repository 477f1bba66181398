// Zeroed pages of this process alone. No file holds them, so they need no descriptor that the
// program could close, and `ulimit -f` does not apply.
#pragma once

#include "os/pages.h"

namespace hostwarp::os {

class SharedPages final : public Pages {
 public:
  // Throws std::system_error.
  explicit SharedPages(uint64_t size);
  ~SharedPages() override;

  void mapAt(void* address) const override;

 private:
  void* original_;
  int segment_ = -1;
};

}  // namespace hostwarp::os
